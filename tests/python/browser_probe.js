// Uses the report in the iframe as a reader would, then replaces the body with what it saw.
window.addEventListener("load", async () => {
  const page = document.querySelector("iframe").contentDocument;
  const form = page.getElementById("filters");
  const visible = (selector) => [...page.querySelectorAll(selector)].filter((e) => e.offsetHeight);
  const counts = () => ({
    answers: visible("#what-to-use tbody tr").length,
    charts: visible("#bandwidth figure").length,
    runs: visible("#runs tbody tr").length,
  });
  const choose = (name, value) => {
    form.elements[name].value = value;
    form.elements[name].dispatchEvent(new Event("input", { bubbles: true }));
  };
  const heading = (name) => visible("#measurements th").find((th) => th.textContent === name);
  const column = (name) =>
    visible(`#measurements td:nth-child(${heading(name).cellIndex + 1})`).map((c) => c.textContent);
  const sorted = (name) => (heading(name).firstChild.click(), column(name));

  const root = page.documentElement;
  const seen = { overflow: root.scrollWidth - root.clientWidth, all: counts() };
  seen.folded = [...page.querySelectorAll("details:not([open])")].map((d) => d.closest("section").id);
  seen.command = page.querySelector("#answers pre").innerText;
  seen.commandEnds = page.querySelector("#answers pre").getBoundingClientRect().bottom;
  choose("op", "dot");
  seen.stillFolded = page.querySelectorAll("details:not([open])").length;
  seen.dot = counts();
  choose("device", "AMD EPYC 9B14 (host)");
  seen.dotOnHost = counts();
  choose("device", "");
  choose("words", "CUBLAS h100");
  seen.searched = [...new Set(column("Strategy"))];
  seen.noMatchShown = visible("#runs .no-match").length === 1;
  form.querySelector("[type=reset]").click();
  await new Promise((resolve) => setTimeout(resolve, 10));
  seen.cleared = counts();
  seen.up = sorted("Time");
  seen.down = sorted("Time");
  seen.names = [...new Set(sorted("Strategy"))];
  document.body.textContent = JSON.stringify(seen);
});
