// Paging. A decision is the page to evict, or null. A Set or a Map lists its oldest entry first.

/** Adds a page if it is new, and removes and returns the oldest if there are then too many. */
function admit(pages, page, cache) {
  if (pages.add(page).size <= cache) return null;
  const [oldest] = pages;
  pages.delete(oldest);
  return oldest;
}

function lru({ setting }) {
  const pages = new Set();
  return {
    request({ request: page }) {
      pages.delete(page);
      return { decision: admit(pages, page, setting.cache) };
    },
  };
}

function fifoPaging({ setting }) {
  const queue = new Set();
  return { request: ({ request: page }) => ({ decision: admit(queue, page, setting.cache) }) };
}

function clock({ setting }) {
  const used = new Map();

  function evict() {
    // The loop also comes to the pages that it puts back.
    for (const [page, spared] of used) {
      used.delete(page);
      if (!spared) return page;
      used.set(page, false);
    }
  }

  return {
    request({ request: page }) {
      const hit = used.has(page);
      const evicted = !hit && used.size === setting.cache ? evict() : null;
      used.set(page, hit);
      return { decision: evicted };
    },
  };
}

function sieve({ setting }) {
  const queue = [];
  const visited = new Map();
  let hand = 0;

  function evict() {
    while (visited.get(queue[hand])) {
      visited.set(queue[hand], false);
      hand = (hand + 1) % queue.length;
    }
    const [page] = queue.splice(hand, 1);
    visited.delete(page);
    if (hand === queue.length) hand = 0;
    return page;
  }

  return {
    request({ request: page }) {
      const hit = visited.has(page);
      const evicted = !hit && queue.length === setting.cache ? evict() : null;
      if (!hit) queue.push(page);
      visited.set(page, hit);
      return { decision: evicted };
    },
  };
}

function treePlru({ setting: { cache } }) {
  if (cache & (cache - 1)) return { unsuitable: "the cache must be a power of two" };
  // Node 1 is the root, node k has the children 2k and 2k + 1, and the leaves begin at `cache`.
  const pointers = Array(cache).fill(0);
  const pageAt = new Map();
  const leafOf = new Map();

  function nextLeaf() {
    if (pageAt.size < cache) return cache + pageAt.size;
    let node = 1;
    while (node < cache) node = 2 * node + pointers[node];
    return node;
  }

  return {
    request({ request: page }) {
      let evicted = null;
      if (!leafOf.has(page)) {
        const leaf = nextLeaf();
        evicted = pageAt.get(leaf) ?? null;
        leafOf.delete(evicted);
        leafOf.set(page, leaf);
        pageAt.set(leaf, page);
      }
      for (let node = leafOf.get(page); node > 1; node >>= 1) pointers[node >> 1] = 1 - (node % 2);
      return { decision: evicted };
    },
  };
}

export default { lru, "fifo-paging": fifoPaging, clock, sieve, "tree-plru": treePlru };
