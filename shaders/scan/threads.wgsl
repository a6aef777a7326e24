// A running sum over the threads of a workgroup. The kernel declares the alias `Counts`: u32, or a vector of them.

var<workgroup> thread_sums: array<Counts, WORKGROUP_SIZE>;

// The sum of `own` over the threads up to this one. Afterwards `thread_sums` holds that for every thread.
fn sum_through(thread: u32, own: Counts) -> Counts {
    var through = own;
    thread_sums[thread] = through;
    workgroupBarrier();
    for (var half = 1u; half < WORKGROUP_SIZE; half *= 2u) {
        if (thread & half) != 0u {
            through += thread_sums[(thread & ~(half - 1u)) - 1u];
            thread_sums[thread] = through;
        }
        workgroupBarrier();
    }
    return through;
}
