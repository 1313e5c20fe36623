// The modules that `bundle-pages.js` provides.

declare module "agentrp:catalogues" {
  /** The text of each of the page's catalogue files, by language. */
  const catalogues: Record<string, string[]>;
  export default catalogues;
}

declare module "*.css";
