// Revector's router in a plain Express app, with no V8 flag. Its argument is the store's settings.

import express from "express";
import { createRouter, Engine } from "#built/index.js";
import { listen } from "../peers/listen.js";

listen(express().use(createRouter(await Engine.open(JSON.parse(process.argv[2])))));
