import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Answer, Operation } from "../plugin/api/operations.js";
import type { Engine } from "../plugin/engine.js";
import type { Admission } from "./admission.js";
import type { CallRecord } from "./log.js";

const LATENCY_SECONDS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

/** Prometheus metrics, in a registry of their own so that they never meet a host app's. */
export class Metrics {
  readonly registry = new Registry();
  private readonly latency = new Histogram({
    name: "revector_request_duration_seconds",
    help: "Time to answer a call",
    labelNames: ["method", "route", "status"],
    buckets: LATENCY_SECONDS,
    registers: [this.registry],
  });
  private readonly answers = new Counter({
    name: "revector_answers_total",
    help: "Lists and predicted ratings, by whether they fell back for want of a known user or item",
    labelNames: ["operation", "fallback"],
    registers: [this.registry],
  });

  constructor(engine: Engine, admission: Admission) {
    this.gauge("revector_pending_requests", "Calls that are waiting or being answered", async () => admission.pending);
    this.gauge("revector_resident_memory_bytes", "Memory of the whole process", async () => process.memoryUsage.rss());
    this.gauge("revector_fallback_share", "Share of revector_answers_total that fell back", async () => {
      const { values } = await this.answers.get();
      const total = (counts: typeof values): number => counts.reduce((sum, { value }) => sum + value, 0);
      return total(values.filter(({ labels }) => labels.fallback === "true")) / (total(values) || 1);
    });
    this.gauge("revector_generation_age_seconds", "Age of the generation being served; NaN without one", async () =>
      engine.manifest ? (Date.now() - Date.parse(engine.manifest.createdAt)) / 1000 : Number.NaN,
    );
  }

  countCall({ method, route, status, ms }: CallRecord): void {
    this.latency.observe({ method, route, status }, ms / 1000);
  }

  countAnswer(operation: Operation, answer: Answer<Operation>): void {
    const count = (fallback: boolean, answers = 1): void =>
      this.answers.inc({ operation, fallback: `${fallback}` }, answers);
    if ("basis" in answer) count(answer.basis === "popular");
    else if ("known" in answer) count(isFallback(answer));
    else if ("predictions" in answer) {
      const fallbacks = answer.predictions.filter(isFallback).length;
      count(true, fallbacks);
      count(false, answer.predictions.length - fallbacks);
    }
  }

  private gauge(name: string, help: string, read: () => Promise<number>): void {
    const gauge: Gauge = new Gauge({ name, help, registers: [], collect: async () => gauge.set(await read()) });
    this.registry.registerMetric(gauge);
  }
}

function isFallback({ known }: { known: { user: boolean; item: boolean } }): boolean {
  return !(known.user && known.item);
}
