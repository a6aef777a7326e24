// The bindings and entry point around every kernel's `run`.

struct Params {
    // Always 0, which no compiler can know: the rounding fence is made of it.
    zero: u32,
    groups: u32,
    # for member in members
    {{ member }},
    # endfor
}

# if uses_immediates
var<immediate> params: Params;
# else
@group(1) @binding(0) var<uniform> params: Params;
# endif

# for (name, type), writable in buffers
@group(0) @binding({{ loop.index0 }}) var<storage, {{ "read_write" if writable else "read" }}> {{ name }}: {{ type }};
# endfor

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    // Past 65,535 workgroups the grid has several rows, of equal length.
    var group = id.x;
    if id.y != 0u {
        let rows = (params.groups + 65534u) / 65535u;
        group += id.y * ((params.groups + rows - 1u) / rows);
    }
    if group < params.groups {
        run(group, thread);
    }
}
