// Writes panels/countries/world_map.json. Run from the project's root:
//
//   npm install --no-save world-atlas@2.0.2 d3-geo@3 topojson-client@3 topojson-simplify@3
//   node scripts/draw-world-map.mjs
//
// The project's Python must be on PATH: pycountry supplies the ISO 3166 codes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { geoCentroid, geoEqualEarth, geoPath } from "d3-geo";
import { feature, merge } from "topojson-client";
import { presimplify, simplify, sphericalTriangleArea } from "topojson-simplify";

const WIDTH = 2000;
const DOT_RADIUS = 7;
const SMALLEST_BEND = 4e-5; // steradians
const SMALLEST_ISLAND = 6; // square units of the drawing
const SMALLEST_WITHOUT_DOT = 75;

const WITHOUT_ISO_NUMBER = { Kosovo: "XK", Somaliland: "SO", "N. Cyprus": "CY" };

// Land that Natural Earth draws as part of another state than ISO 3166 does:
// [drawn as, ISO code, west, south, east, north].
const REASSIGNED = [
  ["FR", "GF", -56, 1, -50, 7],
  ["FR", "GP", -62, 15.5, -60, 17],
  ["FR", "MQ", -62, 14, -60, 15.2],
  ["FR", "RE", 54, -22, 57, -20],
  ["FR", "YT", 44, -14, 46, -12],
  ["NL", "BQ", -69, 11, -62, 18],
  ["NO", "SJ", 5, 74, 36, 82],
  ["RU", "UA", 32, 44, 37, 46.5],
];

// Territories of ISO 3166 and CLDR that have no shape here: [longitude, latitude].
const POINTS = {
  AC: [-14.4, -7.9], AQ: [20, -57], BV: [3.4, -54.4], CC: [96.9, -12.2], CP: [-109.2, 10.3],
  CQ: [-2.4, 49.4], CX: [105.6, -10.5], DG: [72.4, -7.3], EA: [-3, 35.3], GI: [-5.4, 36.1],
  IC: [-15.6, 28.3], TA: [-12.3, -37.1], TK: [-171.9, -9.2], TV: [179.2, -8.5], UM: [166.6, 19.3],
};

const LIST_CODES =
  "import json, pycountry; print(json.dumps({c.numeric: c.alpha_2 for c in pycountry.countries}))";
const alpha2 = JSON.parse(execFileSync("python", ["-c", LIST_CODES]));
const atlas = JSON.parse(readFileSync("node_modules/world-atlas/countries-50m.json"));
const detailed = presimplify(atlas, sphericalTriangleArea);
const simplified = simplify(detailed, SMALLEST_BEND);

function polygonsByTerritory() {
  const territories = {};
  for (const { id, properties, type, arcs } of atlas.objects.countries.geometries) {
    const drawnAs = alpha2[id] ?? WITHOUT_ISO_NUMBER[properties.name];
    if (!drawnAs || drawnAs in POINTS) continue;
    for (const rings of type === "Polygon" ? [arcs] : arcs) {
      const polygon = { type: "Polygon", arcs: rings };
      const [x, y] = geoCentroid(feature(atlas, polygon));
      const moved = REASSIGNED.find(
        ([from, , west, south, east, north]) =>
          from === drawnAs && west < x && x < east && south < y && y < north,
      );
      (territories[moved?.[1] ?? drawnAs] ??= []).push(polygon);
    }
  }
  return territories;
}

const territories = polygonsByTerritory();
const land = merge(atlas, Object.values(territories).flat());
// Centred on 11°E, so that the edge falls in the Bering Strait and cuts no country in two.
const projection = geoEqualEarth().rotate([-11, 0]).fitWidth(WIDTH - 4 * DOT_RADIUS, land);
projection.translate(projection.translate().map((offset) => offset + 2 * DOT_RADIUS));
const measure = geoPath(projection);
const areaOf = (polygon) => measure.area(feature(atlas, polygon));

function outline(polygons) {
  let path = "";
  let pen;
  const drawing = {
    moveTo(x, y) {
      pen = [Math.round(x), Math.round(y)];
      path += `M${pen.join(" ")}l`;
    },
    lineTo(x, y) {
      const step = [Math.round(x) - pen[0], Math.round(y) - pen[1]];
      if (step[0] || step[1]) path += ` ${step.join(" ")}`;
      pen = [Math.round(x), Math.round(y)];
    },
    closePath: () => (path += "z"),
  };
  for (const coordinates of merge(simplified, polygons).coordinates) {
    // A ring that simplifying has flattened or turned inside out would fill the whole globe.
    const rings = coordinates.filter((ring) => ring.length > 3);
    const polygon = { type: "Polygon", coordinates: rings };
    const area = rings.length ? measure.area(polygon) : 0;
    if (area >= SMALLEST_ISLAND && area < measure.area(land)) geoPath(projection, drawing)(polygon);
  }
  // A ring that rounding has shrunk to a point is a syntax error, and browsers stop drawing at it.
  return path.replaceAll(/M\d+ \d+lz/g, "").replaceAll("l ", "l").replaceAll(" -", "-");
}

// Nudges overlapping dots apart, so that each Caribbean state can be seen and pointed at.
function spread(points) {
  for (let round = 0; round < 200; round++) {
    for (const a of points) {
      for (const b of points) {
        const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
        const distance = Math.hypot(dx, dy);
        const push = (2 * DOT_RADIUS + 1 - distance) / distance / 4;
        if (a === b || push <= 0) continue;
        [a[0], a[1], b[0], b[1]] = [a[0] - dx * push, a[1] - dy * push, b[0] + dx * push, b[1] + dy * push];
      }
    }
  }
}

const outlines = {};
const dots = Object.fromEntries(Object.entries(POINTS).map(([code, at]) => [code, projection(at)]));
for (const [code, polygons] of Object.entries(territories)) {
  const largest = polygons.reduce((a, b) => (areaOf(a) >= areaOf(b) ? a : b));
  const path = outline(polygons);
  if (path) outlines[code] = path;
  if (areaOf(largest) < SMALLEST_WITHOUT_DOT) dots[code] = projection(geoCentroid(feature(atlas, largest)));
}
spread(Object.values(dots));

const sorted = (object, show) =>
  Object.fromEntries(Object.keys(object).sort().map((code) => [code, show(object[code])]));
const map = {
  credit:
    "Made with Natural Earth (public domain), from world-atlas 2.0.2 " +
    "(ISC licence, copyright 2013-2019 Michael Bostock). Equal Earth projection.",
  width: WIDTH,
  height: Math.ceil(projection(POINTS.AQ)[1] + 2 * DOT_RADIUS),
  dot_radius: DOT_RADIUS,
  outlines: sorted(outlines, String),
  dots: sorted(dots, (point) => point.map(Math.round).join(" ")),
};
writeFileSync("panels/countries/world_map.json", JSON.stringify(map, null, 1) + "\n");
