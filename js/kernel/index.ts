export type * from "./frames.js";
export { type HostPumpOptions, type HostToolContext, KernelToolHostPump, type KernelTools } from "./host-pump.js";
export type { KernelToolsInvokeOptions } from "./invoke-options.js";
export { createKernel, type HostTool, type Kernel, type KernelOptions } from "./kernel.js";
export {
  createKernelToolPump,
  inKernelToolInvoke,
  type KernelToolPump,
  type KernelToolPumpOptions,
  type KernelToolRuntime,
} from "./worker-pump.js";
