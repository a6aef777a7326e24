// 0 if the indices are known to be in range.
struct Params { fault_code: u32 }

var<storage, read_write> fault: array<u32>;

// Tells the host of an index out of range. See runtime/index_faults.py.
fn report_if(missed: bool) {
    if missed && params.fault_code != 0u {
        fault[params.fault_code % arrayLength(&fault)] = params.fault_code;
    }
}
