// The entry of the thread that decodes Parquet for the command.
import { parentPort } from "node:worker_threads";
import { type Endpoint, expose } from "comlink";
import { decoding } from "../core/io/parquet-decoding.ts";

// Node's ports are event targets too, as comlink expects.
expose(decoding, parentPort as unknown as Endpoint);
