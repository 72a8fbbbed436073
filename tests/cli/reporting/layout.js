// The formulas of the page that are cut off, and those whose pieces are not in reading order.
() => {
  const text = (element) => element.textContent.trim();
  const boxes = [...document.querySelectorAll(".maths, .by")].filter((box) => box.checkVisibility());
  const isDisordered = (box) => {
    const pieces = [...box.querySelectorAll("math")].map((piece) => piece.getBoundingClientRect());
    return pieces.slice(1).some((piece, place) => piece.bottom <= pieces[place].top + pieces[place].height / 4);
  };
  const lines = (box) => {
    const starts = [...box.querySelectorAll("math")].map((piece) => piece.getBoundingClientRect().left);
    return 1 + starts.slice(1).filter((start, place) => start <= starts[place]).length;
  };
  return {
    formulas: boxes.length,
    broken: boxes.filter((box) => lines(box) > 1).length,
    cut: boxes.filter((box) => box.scrollWidth > box.clientWidth + 2).map(text),
    disordered: boxes.filter(isDisordered).map(text),
  };
}
