/** The name under which the mirror has an image of Docker Hub. One that names another registry is left alone. */
export function mirrored(image: string, mirror?: string): string {
  const name = image.replace(/^(index\.)?docker\.io\//, '');
  if (!mirror || /^(localhost|[^/]*[.:][^/]*)\//.test(name)) return image;
  return `${mirror}/${name.includes('/') ? name : `library/${name}`}`;
}
