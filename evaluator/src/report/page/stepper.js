// Going from passage to passage: a menu, previous and next, and the choice of errors only.

const STEPS = [
  { value: "", label: "every passage", noun: "passage", keeps: () => true },
  { value: "errors", label: "errors only", noun: "error", keeps: isError },
  {
    value: "large-errors",
    label: "errors of over half a passage",
    noun: "large error",
    keeps: ({ cover }) => cover < 0.5,
  },
];

class Stepper {
  // `choose` is called with a passage, and with whether it was reached as an error.
  constructor({ attributes, comparison }, choose) {
    this.attributes = attributes;
    offer(
      "steps",
      STEPS.slice(0, comparison ? undefined : 1).map(({ value, label }) => [value, label]),
    );
    this.open = (passage) => passage && choose(passage, this.steps.value !== "");
    byId("previous-passage").addEventListener("click", () => this.step(-1));
    byId("next-passage").addEventListener("click", () => this.step(1));
    byId("passage").addEventListener("input", ({ target }) => this.open(this.listed[target.value]));
  }

  step(direction) {
    this.open(direction > 0 ? this.next : this.previous);
  }

  // With no `current` passage, the steps start from `offset` in the suspicious text.
  show(view, passages, current, offset) {
    const steps = STEPS.find(({ value }) => value === view.steps);
    if (passages !== this.passages || steps !== this.steps) {
      Object.assign(this, { passages, steps, listed: passages.filter(steps.keeps) });
      const options = this.listed.map((passage, at) =>
        html("option", { value: at }, describe(passage, this.attributes)),
      );
      fill(byId("passage"), [html("option", { value: -1, hidden: "" }), options]);
    }
    const [index, count] = [this.listed.indexOf(current), counted(this.listed.length, steps.noun)];
    byId("passage").options[0].textContent = current ? describe(current, this.attributes) : "";
    byId("passage").value = index;
    byId("passage-count").textContent = index < 0 ? count : `${number(index + 1)} of ${count}`;

    const position = passages.indexOf(current);
    const order = (passage, at) => (current ? at - position : passage.ranges[0][0] - offset + 0.5);
    this.previous = passages.findLast((passage, at) => order(passage, at) < 0 && steps.keeps(passage));
    this.next = passages.find((passage, at) => order(passage, at) > 0 && steps.keeps(passage));
    enable(byId("previous-passage"), this.previous !== undefined);
    enable(byId("next-passage"), this.next !== undefined);
  }
}
