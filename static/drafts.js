// Drafts stay on the device until the site has stored the answer. Text goes to localStorage, which
// writes at once; pictures go to IndexedDB, which has room for them.
const PREFIX = "draft:";

function pictures(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("drafts");
    opening.onupgradeneeded = () => opening.result.createObjectStore("pictures");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("pictures", mode);
      const request = use(transaction.objectStore("pictures"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export const readText = async (name) => JSON.parse(localStorage.getItem(PREFIX + name));
export const keepText = async (name, fields) => localStorage.setItem(PREFIX + name, JSON.stringify(fields));
export const readPictures = (name) => pictures("readonly", (store) => store.get(name));
export const keepPictures = (name, files) => pictures("readwrite", (store) => store.put(files, name));

export async function forget(start) {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX + start)) localStorage.removeItem(key);
  }
  await pictures("readwrite", (store) => store.delete(IDBKeyRange.bound(start, `${start}\uffff`)));
}

// A reply that was lost on the way leaves the draft of an answer that is stored.
const finished = document.querySelector("[data-finished]");
if (finished) forget(finished.dataset.finished).catch(console.warn);
