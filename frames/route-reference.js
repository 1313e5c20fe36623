export const routeReference = (document) => `# Routes\n${Object.keys(document.paths).length}\n`;
