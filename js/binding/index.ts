export type { Host, Projection, Target } from "../projection.js";
export type { Inspection, InspectorOptions } from "./consumer.js";
export { type Envelope, envelopeOf } from "./envelope.js";
export { requestBinding } from "./handshake.js";
export type { EventBus, ExtensionApi, ExtensionContext, ToolCallEvent, ToolInfo } from "./host.js";
export { type Inspector, inspectTools } from "./inspector.js";
export type { ProvidedTool, ToolProjection } from "./provided.js";
export { type ProviderOptions, provideBinding } from "./provider.js";
export type { Binding, BoundTool, Capability, WireProjection } from "./wire.js";
