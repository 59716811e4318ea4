// A chat page, as small as will do: the extension's own AppBridge, and a view in a sandbox.
// `askServer` is the test's way to the real server.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

window.bridges = [];

/** Adds a view to the chat, and resolves when it has shaken hands. */
window.addView = async ({ html, sandbox, hostContext, readsResources }) => {
  const frame = document.querySelector("#chat").appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts allow-same-origin";
  const capabilities = readsResources ? { serverResources: {} } : {};
  const bridge = new AppBridge(null, { name: "test", version: "1" }, capabilities, { hostContext });
  if (readsResources) bridge.onreadresource = (params) => window.askServer(params);
  bridge.onsandboxready = () => bridge.sendSandboxResourceReady({ html });
  const fixedHeight = hostContext.containerDimensions?.height;
  if (fixedHeight) frame.style.height = `${fixedHeight}px`;
  else bridge.onsizechange = ({ height }) => frame.style.setProperty("height", `${height}px`);
  const initialized = new Promise((resolve) => bridge.addEventListener("initialized", resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = sandbox;
  await initialized;
  return window.bridges.push(bridge) - 1;
};
