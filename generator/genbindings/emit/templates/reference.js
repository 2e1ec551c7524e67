"use strict";

const BATCH = 150;
const KINDS = { namespace: "Namespaces", class: "Classes", enum: "Enums" };

const pages = JSON.parse(document.getElementById("pages").textContent);
const skipped = JSON.parse(document.getElementById("skipped").textContent);
const pagesById = new Map(pages.map((page) => [page.id, page]));
const main = document.querySelector("main");
const nav = document.querySelector("nav");
const search = document.getElementById("search");
let searchIndex;
let endWatcher;

// Strings become text nodes, so nothing in a header's comment is ever read as HTML.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter(Boolean));
  return node;
}

function link(href, ...children) {
  return Object.assign(element("a", "", ...children), { href });
}

function pageLink(page) {
  return link("#" + encodeURIComponent(page.id), page.name);
}

function commaSeparated(nodes) {
  return nodes.flatMap((node, index) => (index ? [", ", node] : [node]));
}

function linkTypes(text) {
  const pieces = text.split(/([A-Za-z_][\w.]*)/);
  const isParameter = (index) => /^\??:/.test(pieces[index + 1] ?? "");
  return pieces.map((piece, i) => (pagesById.has(piece) && !isParameter(i) ? pageLink(pagesById.get(piece)) : piece));
}

function inlineMarkdown(text) {
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*|(?<![\w*])\*\w+\*(?![\w*]))/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece.startsWith("**")) return element("b", "", piece.slice(2, -2));
    return element(piece[0] === "`" ? "code" : "i", "", piece.slice(1, -1));
  });
}

function paragraphs(text) {
  if (text.startsWith("```")) return [element("pre", "", text.split("\n").slice(1, -1).join("\n"))];
  return text.split(/\n(?=[-*|] |\d+\. )/).map((item) => element("p", "", inlineMarkdown(item)));
}

function description(item) {
  const terms = (item.terms ?? []).flatMap(([name, text]) => [
    element("dt", "", name),
    element("dd", "", inlineMarkdown(text)),
  ]);
  const header = item.link && item.link.split("/").map(encodeURIComponent).join("/");
  return [
    item.deprecated && element("p", "warning", item.deprecated),
    ...(item.text ?? []).flatMap(paragraphs),
    terms.length && element("dl", "", terms),
    ...(item.notes ?? []).map((note) => element("p", "note", inlineMarkdown(note))),
    item.cpp && element("p", "origin", element("code", "", item.cpp), header ? link(header, item.location) : item.location),
  ].filter(Boolean);
}

function memberRow(member, page) {
  const owner = page ? [pageLink(page), member.group === "Methods" ? ":" : "."] : [];
  const signature = element("div", "signature", owner, element("b", "", member.name), linkTypes(member.shape));
  return element("article", "", signature, description(member));
}

function pageRow(page) {
  const signature = element("div", "signature", page.kind + " ", element("b", "", pageLink(page)));
  return element("article", "", signature, description(page));
}

function skippedRow(entry) {
  return element(
    "article",
    "",
    element("div", "signature", entry.cpp),
    element("p", "warning", "Skipped: " + (entry.reason ?? "")),
    entry.fix && element("pre", "", entry.fix),
    element("p", "origin", entry.location),
  );
}

// A view is a list of functions that each draw one row.
function section(title, items, draw) {
  return items.length ? [() => element("h2", "", title), ...items.map((item) => () => draw(item))] : [];
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups];
}

function ancestors(page) {
  const found = new Set([page]);
  for (const each of found) for (const base of each.bases ?? []) found.add(pagesById.get(base));
  return [...found].slice(1);
}

function memberSections(page) {
  const groups = grouped(page.members, (member) => member.group);
  return groups.flatMap(([title, members]) => section(title, members, (member) => memberRow(member)));
}

function pageView(page) {
  const facts = [
    ["Found at ", (page.places ?? []).map((place) => element("code", "", place))],
    ["Inherits from ", ancestors(page).map(pageLink)],
    ["Base of ", pages.filter((other) => other.bases?.includes(page.id)).map(pageLink)],
  ].filter(([, nodes]) => nodes.length);
  const heading = element("h1", "", page.name, element("small", "", page.kind));
  const lines = facts.map(([label, nodes]) => element("p", "", label, commaSeparated(nodes)));
  return [
    () => element("div", "", heading, description(page), lines),
    ...memberSections(page),
    ...section("Skipped", skipped.filter((entry) => entry.page === page.id), skippedRow),
  ];
}

function homeView() {
  const introduction = document.getElementById("introduction").content;
  const root = pages.find((page) => page.kind === "namespace");
  return [() => introduction.cloneNode(true), ...(root ? memberSections(root) : [])];
}

function skippedView() {
  const groups = grouped(skipped, (entry) => entry.blocker ?? "");
  groups.sort(([a, first], [b, second]) => !a - !b || second.length - first.length);
  return [
    () => element("h1", "", skipped.length ? "Skipped declarations" : "Nothing was skipped"),
    ...groups.flatMap(([blocker, all]) => section(`${blocker || "On request"} (${all.length})`, all, skippedRow)),
  ];
}

function buildSearchIndex() {
  const item = (name, text, draw) => ({ name: name.toLowerCase(), text: text.toLowerCase(), draw });
  return [
    ...pages.map((page) => item(page.name.split(".").pop(), `${page.name} ${page.cpp ?? ""}`, () => pageRow(page))),
    ...pages.flatMap((page) =>
      page.members.map((member) => {
        const text = `${page.name}.${member.name} ${page.name}:${member.name} ${member.cpp}`;
        return item(member.name, text, () => memberRow(member, page));
      }),
    ),
    ...skipped.map((entry) => {
      const name = entry.cpp.split("(")[0].split("::").pop();
      return item(name, `${entry.cpp} ${entry.reason ?? ""}`, () => skippedRow(entry));
    }),
  ];
}

function searchView(query) {
  searchIndex ??= buildSearchIndex();
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = words.at(-1).split(/[.:]/).pop();
  const ranks = [[], [], [], []];
  for (const { name, text, draw } of searchIndex) {
    if (!words.every((word) => text.includes(word))) continue;
    ranks[name === wanted ? 0 : name.startsWith(wanted) ? 1 : name.includes(wanted) ? 2 : 3].push(draw);
  }
  const rows = ranks.flat();
  return [() => element("h1", "", `${rows.length} ${rows.length === 1 ? "match" : "matches"}`), ...rows];
}

// Rows are drawn in batches as the end scrolls into view, so a long list opens at once.
function show(rows) {
  const end = element("div");
  let drawn = 0;
  const drawBatch = () => {
    end.before(...rows.slice(drawn, (drawn += BATCH)).map((draw) => draw()));
    endWatcher.disconnect();
    if (drawn < rows.length) endWatcher.observe(end);
  };
  endWatcher?.disconnect();
  const onChange = (changes) => changes.at(-1).isIntersecting && drawBatch();
  endWatcher = new IntersectionObserver(onChange, { root: main, rootMargin: "1000px" });
  main.replaceChildren(end);
  main.scrollTop = 0;
  drawBatch();
}

function currentPlace() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return "";
  }
}

function route() {
  const place = currentPlace();
  const query = place.startsWith("?") ? place.slice(1) : "";
  if (search.value !== query) search.value = query;
  nav.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = [...nav.querySelectorAll("a")].find((each) => each.hash === "#" + encodeURIComponent(place));
  current?.setAttribute("aria-current", "page");
  current?.scrollIntoView({ block: "nearest" });

  if (query.trim()) show(searchView(query));
  else if (place === "!skipped") show(skippedView());
  else show(pagesById.has(place) ? pageView(pagesById.get(place)) : homeView());
}

for (const [kind, title] of Object.entries(KINDS)) {
  const links = pages.filter((page) => page.kind === kind).map(pageLink);
  if (links.length) nav.append(element("h2", "", title), ...links);
}
search.addEventListener("input", () => {
  // One search is one step in the history, however many keys it took.
  const target = "#?" + encodeURIComponent(search.value);
  if (currentPlace().startsWith("?")) location.replace(target);
  else location.assign(target);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.select();
});
addEventListener("hashchange", route);
route();
