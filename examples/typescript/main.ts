// Syncs some profiles, lists the whole corpus page by page, and handles an error by its reason.
//
//     node main.ts 127.0.0.1:50051 octocat torvalds
import { type Client, ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";

import { ErrorInfoSchema } from "./gen/error_details_pb.js";
import type { Actor } from "./gen/gitcontribute/v1/actor_pb.js";
import { CorpusService } from "./gen/gitcontribute/v1/corpus_service_pb.js";
import { SyncStatus } from "./gen/gitcontribute/v1/sync_pb.js";
import { SyncService } from "./gen/gitcontribute/v1/sync_service_pb.js";

async function run(address: string, logins: string[]): Promise<void> {
  const transport = createGrpcTransport({ baseUrl: `http://${address}`, defaultTimeoutMs: 60_000 });

  const synced = await createClient(SyncService, transport).syncUsers({ users: logins });
  // A batch answers item by item, so one account's failure is no error of the call.
  for (const result of synced.results) {
    if (result.status !== SyncStatus.COMPLETE) {
      console.log(`${result.ref} was not synced: ${result.detail}`);
    }
  }

  for await (const actor of allActors(createClient(CorpusService, transport), synced.snapshot)) {
    // A null fact is undefined. `||` in place of `??` would take a real 0 for one.
    console.log(`${actor.login}: ${actor.profile?.followers ?? "unknown"} followers`);
  }
}

/** Follows the cursor. Only an empty one means the end: a short page does not. */
async function* allActors(corpus: Client<typeof CorpusService>, snapshot: string): AsyncGenerator<Actor> {
  let cursor = "";
  do {
    const page = await corpus.searchActors({ snapshot, cursor, pageSize: 100 });
    yield* page.items;
    cursor = page.nextCursor;
  } while (cursor);
}

/** Goes by the reason, which is part of the contract. The message's wording is not. */
function describe(failure: ConnectError): string {
  const info = failure.findDetails(ErrorInfoSchema).find((each) => each.domain === "gitcontribute");
  if (!info) {
    return failure.rawMessage; // gRPC's own failures, such as a server that is down, carry no ErrorInfo
  }
  if (info.reason === "INVALID_REF") {
    return `Check the logins. ${failure.rawMessage}`;
  }
  return `${info.reason}: ${failure.rawMessage}`;
}

const [address, ...logins] = process.argv.slice(2);
if (!logins.length) {
  console.error("Usage: node main.ts HOST:PORT LOGIN...");
  process.exit(1);
}
try {
  await run(address, logins);
} catch (error) {
  console.error(describe(ConnectError.from(error)));
  process.exitCode = 1;
}
