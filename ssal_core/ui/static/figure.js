// Plotly's traces and layout for one view of a series: its variables stacked, with marks over them.
import { moment, search, ticks } from "./axis.js";
import { escaped } from "./dom.js";

export const RIGHT = 10; // the margin
const [GRID, GREY] = ["rgba(128,128,128,.14)", "#7F8792"];
const QUIET = { mode: "lines", hoverinfo: "skip" };
const tint = (hex, alpha) =>
  `rgba(${[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16))},${alpha})`;

// The part of a line that is in view, broken at gaps in time.
function visible(x, y, [from, to], gaps = []) {
  const part = { x: [], y: [], rows: [] };
  const end = Math.min(search(x, to) + 1, x.length);
  let i = Math.max(search(x, from) - 1, 0);
  for (let gap = search(gaps, x[i] + 1); i < end; i++) {
    for (; gaps[gap] <= x[i]; gap++) part.x.push(gaps[gap] - 0.5), part.y.push(null), part.rows.push(i);
    part.x.push(x[i]), part.y.push(y[i]), part.rows.push(i);
  }
  return part;
}

function extent(parts) {
  let [low, high] = [Infinity, -Infinity];
  for (const { y } of parts) for (const value of y) if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  if (low > high) [low, high] = [0, 0];
  const pad = (high - low) * 0.07 || Math.abs(high) * 0.1 || 1;
  return [low - pad, high + pad * 1.5];
}

function boxes(spans, thinnest, style, [bottom, top] = [0, 1]) {
  const [x, y] = [[], []];
  for (const [start, stop] of spans) {
    const [middle, half] = [(start + stop - 1) / 2, Math.max(stop - start, thinnest) / 2];
    x.push(middle - half, middle - half, middle + half, middle + half, middle - half, null);
    y.push(bottom, top, top, bottom, bottom, null);
  }
  return { x, y, ...QUIET, fill: "toself", line: { width: 0 }, ...style };
}

// Over all variables, or each variable's own over its lane.
function marks(options, pixel) {
  const { card: { marks, lanes, picture: { gaps, variables } }, small } = options;
  if (!lanes || small) return marksBetween({ ...marks, gap: gaps }, [0, 1], options, pixel);
  const lane = (index) => [1 - (index + 0.94) / variables.length, 1 - (index + 0.06) / variables.length];
  return [
    ...marksBetween({ gap: gaps }, [0, 1], options, pixel),
    ...variables.flatMap((name, index) => marksBetween(lanes[name] ?? {}, lane(index), options, pixel)),
  ];
}

function marksBetween(kinds, [bottom, top], { view, colours, small }, pixel) {
  return Object.entries(kinds).flatMap(([kind, all]) => {
    const spans = all.filter(([start, stop]) => stop > view[0] && start < view[1]);
    const [, colour, symbol, hatched] = colours.marks[kind];
    if (!spans.length) return [];
    // Normal is most of what is answered, so it gets only a strip along the bottom.
    if (kind.endsWith("_normal")) return [boxes(spans, 2 * pixel, { fillcolor: tint(colour, symbol.endsWith("open") ? 0.35 : 0.7) }, [0, small ? 0.12 : 0.015])];
    const fillpattern = hatched && !small ? { shape: "/", fgcolor: tint(colour, 0.55), size: 7, solidity: 0.15 } : {};
    return [boxes(spans, 2 * pixel, { fillcolor: tint(colour, small ? 0.4 : 0.14), fillpattern }, [bottom, top]), {
      x: spans.map(([start, stop]) => (Math.max(start, view[0]) + Math.min(stop - 1, view[1])) / 2),
      y: spans.map(() => top),
      mode: "markers", hoverinfo: "skip", cliponaxis: false,
      marker: { symbol, color: colour, size: small ? 7 : 10, line: { width: symbol.endsWith("open") ? 1.5 : 0 } },
    }];
  });
}

function variable({ card, lines, view, ranges, colours, ink, small, compare, named }, index, pixel) {
  const [line, { picture }, yaxis, crowded] = [lines[index], card, `y${index + 2}`, lines.length > 4];
  const own = visible(line.x, line.y, view, picture.gaps.map(([row]) => row));
  const band = line.band ? ["low", "high"].map((edge) => visible(line.band.x, line.band[edge], view)) : [];
  const echoes = Object.values((compare && line.echoes) || {}).map((y) => visible(line.x, y, view));
  const traces = [
    ...band.map(({ x, y }, top) => ({ x, y, yaxis, ...QUIET, line: { width: 0 }, fill: top ? "tonexty" : "none", fillcolor: tint(colours.usual, 0.16) })),
    ...echoes.map(({ x, y }, i) => ({ x, y, yaxis, ...QUIET, line: { color: colours.echoes[i], width: 1.2, dash: i ? "dot" : "solid" } })),
    {
      x: own.x, y: own.y, yaxis, mode: !small && pixel < 0.2 ? "lines+markers" : "lines", marker: { size: 3.5 },
      line: { color: ink, width: small || crowded ? 0.9 : 1.3 }, opacity: small ? 0.7 : 0.9,
      text: small ? undefined : own.rows.map((i) => moment(line.t[i], picture.dated)),
      hovertemplate: "%{y}<br>%{text}<extra></extra>",
    },
  ];
  // A box alone would not show which points a short range holds, nor which variables are named.
  const isNamed = named.has(picture.variables[index]);
  const stressed = isNamed || (!named.size && picture.shown[index] === card.suspect);
  const inside = own.x.map((x, i) => (ranges.some(([start, stop]) => start <= x && x < stop) ? own.y[i] : null));
  if (stressed && !small && ranges.length) {
    const few = ranges.every(([start, stop]) => stop - start <= 40);
    const [mode, color] = [few ? "lines+markers" : "lines", colours.anomalous];
    traces.push({ x: own.x, y: inside, yaxis, ...QUIET, mode, marker: { size: crowded ? 4 : 6, color }, line: { color, width: isNamed ? 2.2 : 1.4 } });
  }
  return { traces, range: extent([own, ...band, ...echoes]) };
}

export function figure(options) {
  const { card, lines, view, ranges, edge, frame, colours, ink, paper, family, width, left, small } = options;
  const { picture } = card;
  const pixel = (view[1] - view[0]) / width;
  const traces = marks(options, pixel);
  const outline = (spans, colour, alpha, dash) =>
    boxes(spans, 5 * pixel, { fillcolor: tint(colour, alpha), line: { color: colour, width: 1.3, dash } });
  if (picture.outside && !small) {
    const { x, y } = visible(picture.outside.x, picture.outside.y, view);
    traces.push({ x, y: y.map((each) => each && 0.15 * each), ...QUIET, line: { color: colours.marks.outside[1], width: 1 } });
  }
  if (card.framed) {
    const [, start, stop] = card.span;
    if (!small) traces.push(boxes([[view[0] - 1, start], [stop, view[1] + 2]], 0, { fillcolor: tint(GREY, 0.13) }));
    traces.push(outline([[start, stop]], GREY, small ? 0.3 : 0));
  }
  if (ranges.length) traces.push(outline(ranges, colours.anomalous, small ? 0.35 : 0.13));
  if (frame) traces.push(outline([frame], GREY, 0.06, "dot"));

  const axis = { gridcolor: GRID, zeroline: false, ticklabelstandoff: 4 };
  const layout = {
    paper_bgcolor: "transparent", plot_bgcolor: "transparent", showlegend: false, hovermode: "closest", hoverdistance: 60,
    font: { color: ink, family, size: 12 },
    annotations: [],
    margin: { l: left, r: RIGHT, t: 8, b: small ? 22 : 38 },
    xaxis: {
      ...axis, ...ticks(lines[0], view, picture.dated, Math.max(width / 130, 2)), anchor: `y${lines.length + 1}`,
      range: [...view], minallowed: -0.5, maxallowed: picture.points - 0.5,
    },
    yaxis: { range: [0, 1], visible: false, fixedrange: true }, // for the marks
  };
  lines.forEach((_, index) => {
    const [own, top] = [variable(options, index, pixel), 1 - index / lines.length];
    traces.push(...own.traces);
    layout[`yaxis${index + 2}`] = {
      ...axis, range: own.range, fixedrange: true, visible: !small, nticks: Math.ceil(8 / lines.length) + 1,
      tickfont: { size: lines.length > 4 ? 10 : 12 },
      domain: [top - 1 / lines.length + (index < lines.length - 1 ? 0.02 : 0), top],
      title: { text: picture.allVariables.length > 1 ? "" : escaped(picture.variables[0].slice(0, 40)), font: { size: 12 } },
    };
  });
  if (edge) {
    const along = (edge.x - view[0]) / (view[1] - view[0]);
    const rightward = along > 0.8 ? false : along < 0.2 || edge.side;
    traces.push({ x: [edge.x, edge.x], y: [0, 1], ...QUIET, line: { color: ink, width: 2 } });
    layout.annotations.push({
      text: `${edge.side ? "ends" : "starts"} ${edge.text}`, x: edge.x, xanchor: rightward ? "left" : "right",
      yref: "paper", y: 1, yanchor: "top", showarrow: false, bgcolor: ink, font: { color: paper }, borderpad: 3,
    });
  }
  return { traces, layout };
}
