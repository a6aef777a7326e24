// Shows whether the device's `fma` rounds once or twice.

struct Params { factor: f32, addend: f32 }

var<storage, read_write> answer: array<f32>;

const WORKGROUP_SIZE = 1u;

fn run(group: u32, thread: u32) {
    answer[0] = fma(params.factor, params.factor, params.addend);
}
