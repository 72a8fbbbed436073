// List update. A decision is the whole list afterwards.

/** A rule that moves the requested item to the place `destination(order, place)`, counted from 0. */
function mover({ items }, destination) {
  const order = [...Array(items).keys()];
  return {
    request({ request: item }) {
      const place = order.indexOf(item);
      const newPlace = destination(order, place);
      order.splice(place, 1);
      order.splice(newPlace, 0, item);
      return { decision: order };
    },
  };
}

const moveToFront = ({ setting }) => mover(setting, () => 0);

const transpose = ({ setting }) => mover(setting, (_, place) => Math.max(place - 1, 0));

function timestamp({ setting }) {
  // The times of each item's last two requests, with 0 for never.
  const last = Array(setting.items).fill(0);
  const secondLast = Array(setting.items).fill(0);
  let time = 0;
  return mover(setting, (order, place) => {
    const item = order[place];
    const newPlace = last[item] ? order.findIndex((other) => secondLast[other] < last[item]) : place;
    time += 1;
    [secondLast[item], last[item]] = [last[item], time];
    return newPlace;
  });
}

export default { "move-to-front": moveToFront, transpose, timestamp };
