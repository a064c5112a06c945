/** Not SVG, which can hold a script. */
export const isPicture = (mimetype = ''): boolean => /^image\/(png|jpeg|gif|webp)$/.test(mimetype);
