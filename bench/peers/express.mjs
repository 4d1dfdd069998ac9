import express from "express";

const app = express().set("etag", false);
app.get("/users/:user", (request, response) => response.json({ user: request.params.user }));
const server = app.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
process.on("SIGTERM", () => process.exit());
