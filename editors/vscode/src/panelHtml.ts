// The panel's document. No song's text is in it: the roll arrives in messages.
import { randomBytes } from "node:crypto";
import { Uri, type Webview } from "vscode";
import type { Page } from "./protocol";

/** `content` is the server's page, or one of the extension's own sentences on why there is none. */
export function panelHtml(webview: Webview, assets: Uri, content: Page | string): string {
  const asset = (name: string) => webview.asWebviewUri(Uri.joinPath(assets, name));
  const nonce = randomBytes(16).toString("base64");
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const [style, body] =
    typeof content === "string"
      ? ["", `<p id="problem" role="status">${content}</p>`]
      : [content.style, `<div id="live"></div><script nonce="${nonce}">${content.script}</script>`];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<link nonce="${nonce}" rel="stylesheet" href="${asset("panel.css")}">
<style nonce="${nonce}">${style}</style>
</head>
<body>
${body}
<script nonce="${nonce}" src="${asset("panel.js")}"></script>
</body>
</html>`;
}
