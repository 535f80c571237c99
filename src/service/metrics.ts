const BUCKETS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, Number.POSITIVE_INFINITY];

export interface Metrics {
  /** Labels are written as Prometheus reads them, `result="stored"`, and never hold a user's text. */
  count(name: string, labels?: string): void;
  observe(name: string, labels: string, seconds: number): void;
  /** Prometheus's text format. */
  text(): string;
}

interface Histogram {
  counts: number[];
  sum: number;
}

function seriesOf<T>(families: Map<string, Map<string, T>>, name: string): Map<string, T> {
  const series = families.get(name) ?? new Map<string, T>();
  families.set(name, series);
  return series;
}

function histogramLines(name: string, labels: string, { counts, sum }: Histogram): string[] {
  let total = 0;
  const buckets = BUCKETS.map((bound, at) => {
    total += counts[at] ?? 0;
    return `${name}_bucket{${labels},le="${Number.isFinite(bound) ? bound : "+Inf"}"} ${total}`;
  });
  return [...buckets, `${name}_sum{${labels}} ${sum}`, `${name}_count{${labels}} ${total}`];
}

export function createMetrics(): Metrics {
  const counters = new Map<string, Map<string, number>>();
  const histograms = new Map<string, Map<string, Histogram>>();
  const started = Date.now() / 1000;
  return {
    count(name, labels = "") {
      const series = seriesOf(counters, name);
      series.set(labels, (series.get(labels) ?? 0) + 1);
    },
    observe(name, labels, seconds) {
      const series = seriesOf(histograms, name);
      const histogram = series.get(labels) ?? { counts: [], sum: 0 };
      const at = BUCKETS.findIndex((bound) => seconds <= bound);
      histogram.counts[at] = (histogram.counts[at] ?? 0) + 1;
      histogram.sum += seconds;
      series.set(labels, histogram);
    },
    text() {
      const { user, system } = process.cpuUsage();
      const lines = [
        `# TYPE process_start_time_seconds gauge\nprocess_start_time_seconds ${started}`,
        `# TYPE process_resident_memory_bytes gauge\nprocess_resident_memory_bytes ${process.memoryUsage().rss}`,
        `# TYPE process_cpu_seconds_total counter\nprocess_cpu_seconds_total ${(user + system) / 1e6}`,
      ];
      for (const [name, series] of counters) {
        lines.push(`# TYPE ${name} counter`);
        for (const [labels, value] of series) lines.push(`${name}${labels && `{${labels}}`} ${value}`);
      }
      for (const [name, series] of histograms) {
        lines.push(`# TYPE ${name} histogram`);
        for (const [labels, histogram] of series) lines.push(...histogramLines(name, labels, histogram));
      }
      return `${lines.join("\n")}\n`;
    },
  };
}
