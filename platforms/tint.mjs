// Passes a folder of shaders through Tint, Chromium's WGSL compiler: node tint.mjs DAWN_FOLDER SHADER_FOLDER

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [dawn, folder] = process.argv.slice(2);
const { create } = await import(pathToFileURL(join(dawn, "node_modules/webgpu/index.js")));
const gpu = create(["backend=null", "enable-dawn-features=allow_unsafe_apis"]);
const adapter = await gpu.requestAdapter();
// It has WebGPU's default limits, such as 256 threads in a workgroup.
const device = await adapter.requestDevice({ requiredFeatures: ["subgroups"] });

const names = readdirSync(folder);
let refused = 0;
for (const name of names) {
    const source = readFileSync(join(folder, name), "utf8");
    // naga refuses this directive, and Tint needs it. It shares the first line, so line numbers hold.
    const code = `enable subgroups; ${source}`;
    device.pushErrorScope("validation");
    device.createComputePipeline({ layout: "auto", compute: { module: device.createShaderModule({ code }) } });
    const fault = await device.popErrorScope();
    if (fault) {
        refused += 1;
        console.log(`REFUSED ${name}: ${fault.message.slice(0, 700)}`);
    }
}
console.log(`Tint accepted ${names.length - refused} of ${names.length} shaders.`);
process.exit(refused > 0 || names.length === 0 ? 1 : 0);
