// Builds a person's details when they are opened: as markup, a large roll's links would take seconds to lay out.
const { people, repositories, kinds } = JSON.parse(document.getElementById("evidence").textContent);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function item([date, kind, repository, path, commits]) {
  const [name, url] = repositories[repository];
  const number = path.match(/^\/(?:issues|pull|discussions)\/(\d+)/);
  const sha = path.match(/^\/commit\/(\w{7})/);
  const where = element(/^https?:/.test(url) ? "a" : "span", name + (number ? `#${number[1]}` : sha ? `@${sha[1]}` : ""));
  where.href = url + path;
  return element("li", `${date} ${kinds[kind]} `, where, commits ? `, ${commits} commits` : "");
}

function details(row) {
  const { reasons, tests } = people[row.dataset.person];
  const cell = element("td", element("ul", ...reasons.map((reason) => element("li", reason))));
  cell.colSpan = row.cells.length;
  tests.forEach(({ months, items, more }, index) => {
    if (!items.length) return;
    cell.append(element("h3", tests.length > 1 ? `Test ${index + 1}` : "What was counted"), element("p", months));
    cell.append(element("ol", ...items.map(item)));
    if (more) cell.append(element("p", "These are enough to reach the number. There are more."));
  });
  const made = element("tr", cell);
  made.className = "details";
  return made;
}

function toggle(row) {
  row.details?.remove();
  row.details = row.details ? null : details(row);
  if (row.details) row.after(row.details);
  row.querySelector("button").ariaExpanded = String(Boolean(row.details));
}

body.addEventListener("click", ({ target }) => target.matches("button") && toggle(target.closest("tr")));

// page.html#login opens that person.
const linked = rows.find((row) => `#${row.cells[0].textContent.toLowerCase()}` === location.hash.toLowerCase());
if (linked) {
  toggle(linked);
  linked.scrollIntoView();
}
