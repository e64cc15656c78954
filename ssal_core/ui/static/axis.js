// The x axis counts points. These turn it into round times, however uneven the sampling is.
const [SECOND, MINUTE, HOUR, DAY] = [1e3, 6e4, 36e5, 864e5];
const MONTH = 30 * DAY; // stands for a calendar month
const TIME_STEPS = [
  ...[1, 10, 100, 500], ...[1, 5, 15, 30].map((n) => n * SECOND), ...[1, 5, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR), ...[1, 2, 4, 7, 14, 30, 90, 180, 360, 720, 1800].map((n) => n * DAY),
];
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

// The first place in a sorted list that holds `value` or more.
export function search(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function moment(time, dated) {
  if (!dated) return `step ${time}`;
  return new Date(time).toISOString().replace("T", " ").replace(/(:00)?\.000Z|Z/, "");
}

// The start of the stretch of so many months that holds a time.
function monthsBack(time, months) {
  const date = new Date(time);
  const month = Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / months) * months;
  return Date.UTC(Math.floor(month / 12), month % 12);
}

export function ticks({ x, t }, [from, to], dated, wanted) {
  const [first, last] = [search(x, from), Math.min(search(x, to), x.length - 1)];
  const [tickvals, ticktext] = [[], []];
  // The middle half sets the pace, so that one absurd time does not.
  const quarter = Math.floor((last - first) / 4);
  const [a, b] = [first + quarter, last - quarter];
  const rough = ((t[b] - t[a]) / (x[b] - x[a] || 1)) * ((to - from) / wanted) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const steps = dated ? TIME_STEPS : [1, 2, 5, 10].map((n) => n * power);
  const step = steps.find((each) => each >= rough) ?? steps.at(-1);
  let day = null;
  for (let i = Math.max(first, 1); i <= last; i++) {
    const round = dated && step >= MONTH ? monthsBack(t[i], step / MONTH) : Math.floor(t[i] / step) * step;
    if (round <= t[i - 1] || x[i] - (tickvals.at(-1) ?? -Infinity) < (to - from) / wanted / 1.6) continue;
    tickvals.push(x[i]);
    if (!dated) ticktext.push(String(Number(round.toPrecision(12))));
    else {
      const date = new Date(round);
      const today = `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
      const clock = date.toISOString().slice(11, step < SECOND ? 23 : step < MINUTE ? 19 : 16);
      ticktext.push(step >= DAY ? today : today === day ? clock : `${clock}<br>${today}`);
      day = today;
    }
  }
  return { tickmode: "array", tickvals, ticktext };
}
