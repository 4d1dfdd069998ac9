import express from "express";
import { listen } from "./listen.js";

const app = express().set("etag", false);
app.get("/v1/users/:user/recommendations", (request, response) => response.json({ user: request.params.user }));
listen(app);
