// Has the compiler and the driver read a user's function, without running it. It declares no name that the function
// could lean on and then miss in another kernel.

var<storage, read_write> custom_check_result: Elements<T>;

const WORKGROUP_SIZE = 1u;

fn run(group: u32, thread: u32) {
    # set signature = operand.steps[0].signature
    if params.zero != 0u {
        custom_check_result_store(0u, {{ signature.function }}({% for dtype in signature.inputs %}{{ dtype.name }}(), {% endfor %}));
    }
}
