// Users' text is only ever set as text. The two uses of innerHTML take markup that the server escaped.
const $ = (id) => document.getElementById(id);

function make(tag, text = "", className = "", ...children) {
  const element = Object.assign(document.createElement(tag), { textContent: text, className });
  element.append(...children.filter(Boolean));
  return element;
}

function card(status, title, ...parts) {
  return make("section", "", status, make("h2", "", "", make("b", status), title), ...parts);
}

const running = new Map();

// A newer request on the same path calls off the older, whose work the server then drops.
async function ask(path, body) {
  running.get(path)?.abort();
  const controller = new AbortController();
  running.set(path, controller);
  document.body.ariaBusy = true;
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.token ?? ""}`.trim() },
      body: JSON.stringify({ ...body, full: true }),
      signal: controller.signal,
    });
    $("unlock").hidden = response.status !== 401;
    const reply = await response.json();
    if (reply.error) throw new Error(reply.error);
    return reply;
  } finally {
    if (running.get(path) === controller) running.delete(path);
    document.body.ariaBusy = running.size > 0;
  }
}

function handling(action) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    $("trouble").hidden = true;
    try {
      await action(event);
    } catch (error) {
      if (error.name !== "AbortError") Object.assign($("trouble"), { textContent: error.message, hidden: false });
    }
  };
}

// Checking

$("check-form").onsubmit = handling(async () => {
  $("verdicts").replaceChildren();
  $("totals").replaceChildren();
  const reply = await ask("page/typeset", { text: $("derivation").value, format: $("format").value, store: $("store").checked });
  $("verdicts").innerHTML = reply.html;
  $("totals").append(...Object.entries(reply.counts).map(([status, count]) => make("b", `${count} ${status}`, status)));
  if (!reply.html) $("totals").append("There is no chain in this text.");
  if (reply.cut_at) $("totals").append(`Only the first ${reply.cut_at} were checked.`);
});

// Proving

let steps = [];

function residual(left) {
  const point = Object.entries(left.counterexample ?? {}).map(([name, value]) => `${name} = ${value}`);
  return [
    ...(left.goals ?? []).map((goal) => make("pre", goal)),
    left.reason && left.reason !== "goals remain" && make("pre", left.reason),
    left.difference && make("p", `left side − right side = ${left.difference}`),
    point.length > 0 && make("p", `false at ${point.join(", ")}`),
    left.proof && make("pre", left.proof),
  ];
}

function showSteps(...refused) {
  const shown = [...steps, ...refused].map((step) =>
    card(step.state ? "open" : step.status, make("code", step.tactic ?? ""), ...residual(step)));
  $("steps").replaceChildren(...shown);
  $("tactic-form").hidden = steps.length === 0;
  $("tactic").disabled = !steps.at(-1)?.state;
  $("tactic").focus();
}

$("goal-form").onsubmit = handling(async () => {
  steps = [];
  showSteps();
  steps = [await ask("tools/open_goal", { statement: $("statement").value })];
  showSteps();
});

$("tactic-form").onsubmit = handling(async () => {
  const { results: [step] } = await ask("tools/try_tactics", { state: steps.at(-1).state, tactics: [$("tactic").value] });
  if (!step.state && step.status !== "proved") return showSteps(step);
  steps.push(step);
  $("tactic").value = "";
  showSteps();
});

$("undo").onclick = () => {
  steps = steps.slice(0, Math.max(1, steps.length - 1));
  showSteps();
};

$("search").onclick = handling(async () => {
  steps = [];
  showSteps();
  const reply = await ask("tools/prove", { statement: $("statement").value });
  showSteps({ ...reply.residual, status: reply.status, proof: reply.proof });
});

// The library

let chosen = null;
let asOf = null;

function link(name, id = name) {
  return Object.assign(make("button", name, "name"), { onclick: handling(() => choose(id)) });
}

function choose(id) {
  chosen = id;
  return showLibrary();
}

async function showGraph() {
  const graph = await ask("page/graph", { name: chosen, as_of: asOf });
  Object.assign($("time"), { max: graph.last, value: graph.seq });
  const time = graph.time ? ` · ${new Date(graph.time).toLocaleString()}` : "";
  $("moment").textContent = `event ${graph.seq} of ${graph.last}${time}`;
  $("graph").innerHTML = graph.svg;
  if (graph.hidden) $("graph").append(`${graph.hidden} more are not drawn.`);
  for (const node of $("graph").querySelectorAll("g")) {
    node.classList.toggle("chosen", node.dataset.id === chosen);
    node.onclick = handling(() => choose(node.dataset.id === chosen ? null : node.dataset.id));
  }
}

async function showLemma() {
  if (!chosen) return $("lemma").replaceChildren();
  const { record, impact } = await ask("tools/show_lemma", { name: chosen, as_of: asOf });
  const resting = impact.slice(0, 50).flatMap((name, n) => [n ? ", " : " ", link(name)]);
  $("lemma").replaceChildren(card(
    record.status, record.name,
    make("pre", record.source ?? record.statement),
    record.reason && make("p", `Because ${record.reason}`),
    make("p", impact.length ? `Revoking it would affect ${impact.length}:` : "Nothing rests on it.", "", ...resting),
    Object.assign(make("button", "Show the whole library", "quiet"), { onclick: handling(() => choose(null)) }),
  ));
}

async function showFound() {
  const { records, more } = await ask("tools/search_library", { words: $("words").value || null, as_of: asOf, limit: 20 });
  const cards = records.map((record) => card(record.status, link(record.name, record.id), make("pre", record.statement)));
  const note = more ? `${more} more; add words to narrow it.` : records.length ? "" : "No proved lemma matches.";
  $("found").replaceChildren(...cards, make("p", note));
}

function showLibrary() {
  // An id is the number of the event that admitted it.
  if (asOf !== null && chosen && Number(chosen.slice(1)) > asOf) chosen = null;
  return Promise.all([showGraph(), showLemma(), showFound()]);
}

$("search-form").onsubmit = handling(() => choose(null));
$("time").oninput = handling(() => {
  asOf = $("time").value === $("time").max ? null : Number($("time").value);
  return showLibrary();
});

// Tabs

const showTab = handling(() => {
  const links = [...document.querySelectorAll("nav a")];
  const current = links.find((each) => each.hash === location.hash) ?? links[0];
  for (const each of links) {
    each.ariaCurrent = each === current ? "page" : null;
    $(`${each.hash.slice(1)}-tab`).hidden = each !== current;
  }
  if (current.hash === "#library") return showLibrary();
});

$("unlock").onsubmit = (event) => {
  sessionStorage.token = $("token").value;
  $("unlock").hidden = true;
  showTab(event);
};
for (const area of document.querySelectorAll("textarea")) {
  area.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
  };
}
window.onhashchange = showTab;
showTab();
