// The sentences of words.py, in the language that translations.py has the page choose.
const language = document.documentElement.dataset.edition;
const address = new URL(`words.${language}.json`, import.meta.url);
export const words = await (await fetch(address, { cache: "no-cache" })).json();

export const say = (key, fields) => words[key].replace(/{(\w+)}/g, (_, name) => fields[name]);
