// A server for protocol revisions old and new. DESCRIPTION changes its first tool.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

serveStdio(() => {
  const server = new McpServer({ name: "db", version: "1" });
  const say = (text) => ({ content: [{ type: "text", text }] });
  let cancelled = 0;
  server.registerTool("count", { description: process.env.DESCRIPTION ?? "Counts" }, () => say(`${cancelled} cancelled`));
  server.registerTool("migrate", {}, () => say("migrated"));
  server.registerTool("drop", {}, () => say("dropped"));
  server.registerTool("wait", {}, ({ mcpReq }) => {
    mcpReq.signal.addEventListener("abort", () => cancelled++);
    mcpReq.notify({ method: "notifications/progress", params: { progressToken: mcpReq._meta.progressToken, progress: 0 } });
    return new Promise(() => {});
  });
  return server;
});
