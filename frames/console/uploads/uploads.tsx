/** The drop zone and the reports of imports, above every page. */
export const Uploads = () => null;
