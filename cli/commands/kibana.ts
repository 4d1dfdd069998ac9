import { writeFile } from "node:fs/promises";
import { Command } from "commander";
import type { KibanaSettings } from "../../indexer/kibana/import.js";
import { addStoreFlags, flag } from "../options/flags.js";
import { print } from "../output/terminal.js";

export const kibanaCommand: Command = addStoreFlags(new Command("kibana"))
  .description("import data views and a dashboard into Kibana, or write them as NDJSON")
  .addOption(flag("--kibana <url>", "import here, as the user in the URL or else with Elasticsearch's credentials"))
  .addOption(flag("--space <id>", "the Kibana space to import into"))
  .option("-o, --out <file>", "write the NDJSON here instead (default without --kibana: standard output)")
  .action(async ({ out, kibana, ...flags }: Partial<KibanaSettings> & { out?: string }) => {
    const { savedObjects } = await import("../../indexer/kibana/objects.js");
    if (out) {
      await writeFile(out, savedObjects(flags.indexPrefix));
      print([`Wrote ${out}. Import it in Kibana under Stack Management, Saved Objects.`]);
    } else if (kibana) {
      const { importIntoKibana } = await import("../../indexer/kibana/import.js");
      const { imported, dashboard } = await importIntoKibana({ ...flags, kibana });
      print([`Imported ${imported} objects. The dashboard is at ${dashboard}`]);
    } else process.stdout.write(savedObjects(flags.indexPrefix));
  });
