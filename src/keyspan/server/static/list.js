// A searchable list with a cursor, which loads more rows as it is scrolled or walked.

import { element, nothing } from "./dom.js";
import { act, queued } from "./workbench.js";

export class List {
  rows = [];
  at = -1;
  #more = false;

  /** `source` has page(query), id(row), fits(row, only), draw(row) and open(row). */
  constructor(pane, source) {
    this.source = source;
    this.search = pane.querySelector(".search");
    this.filter = pane.querySelector(".filter");
    this.box = pane.querySelector(".rows");
    let typing;
    this.search.oninput = () => {
      clearTimeout(typing);
      typing = setTimeout(() => this.search.onchange(), 200);
    };
    this.search.onchange = () => {
      clearTimeout(typing);
      act(() => this.search.value === this.query?.search || this.reload());
    };
    this.search.onkeydown = (event) => {
      if (!["Enter", "ArrowDown"].includes(event.key)) return;
      event.stopPropagation();
      this.search.blur();
    };
    this.filter.onchange = queued(() => this.reload());
    this.box.onscroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = this.box;
      const isNearEnd = () => this.box.scrollHeight - scrollTop < 2 * clientHeight;
      if (this.#more && scrollHeight && isNearEnd()) act(() => isNearEnd() && this.#extend());
    };
  }

  get current() {
    return this.rows[this.at];
  }

  async reload(staying = undefined) {
    this.query = { search: this.search.value, only: this.filter.value };
    await this.#extend(true);
    if (!this.rows.length) this.box.append(nothing("Nothing here."));
    await this.goTo(Math.max(this.#indexOf(staying), 0));
  }

  async move(step) {
    if (this.at + step >= this.rows.length - 1) await this.#extend();
    await this.goTo(Math.max(Math.min(this.at + step, this.rows.length - 1), 0));
  }

  async goTo(index) {
    this.box.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
    this.at = index;
    if (this.current) {
      this.box.children[index].ariaSelected = "true";
      this.#scrollTo(this.box.children[index]);
    }
    await this.source.open(this.current);
  }

  /** Go to a row, which is put at the cursor if the list lacks it. */
  async reveal(row) {
    if (this.#indexOf(row) < 0) {
      if (!this.rows.length) this.box.replaceChildren();
      const at = Math.max(this.at, 0);
      this.rows.splice(at, 0, Object.assign(row, { isGuest: true }));
      this.box.insertBefore(this.#draw(row), this.box.children[at] ?? null);
    }
    await this.goTo(this.#indexOf(row));
  }

  update(values) {
    const drawn = this.#draw(Object.assign(this.current, values));
    drawn.ariaSelected = "true";
    this.box.children[this.at].replaceWith(drawn);
  }

  async #extend(anew = false) {
    if (!anew && !this.#more) return;
    // A decided row stays in sight, but no longer counts in the server's list.
    const counts = (row) => !row.isGuest && this.source.fits(row, this.query.only);
    const offset = anew ? 0 : this.rows.filter(counts).length;
    const { rows, total } = await this.source.page({ ...this.query, offset });
    if (anew) {
      this.rows = [];
      this.box.replaceChildren();
    }
    for (const row of rows.filter((one) => this.#indexOf(one) < 0)) {
      this.rows.push(row);
      this.box.append(this.#draw(row));
    }
    this.#more = offset + rows.length < total;
  }

  #indexOf(row) {
    return row ? this.rows.findIndex((one) => this.source.id(one) === this.source.id(row)) : -1;
  }

  #draw(row) {
    const onclick = queued(() => this.goTo(this.#indexOf(row)));
    return element("div", { role: "option", onclick }, this.source.draw(row));
  }

  // Not scrollIntoView, which would also scroll a narrow page back up to the list.
  #scrollTo({ offsetTop, offsetHeight }) {
    const margin = Math.min(3 * offsetHeight, (this.box.clientHeight - offsetHeight) / 2);
    const least = offsetTop + offsetHeight + margin - this.box.clientHeight;
    this.box.scrollTop = Math.min(Math.max(this.box.scrollTop, least), offsetTop - margin);
  }
}
