const routesOf = (stack) =>
  stack.flatMap(({ route, handle }) =>
    route
      ? Object.keys(route.methods).flatMap((method) =>
          [route.path].flat().map((path) => `${method.toUpperCase()} ${path}`),
        )
      : routesOf(handle.stack ?? []),
  );

/** Every route of the Express routers that are mounted at `prefix`, such as `GET /users/:login`. */
export const routesMountedAt = (prefix: string, router): string[] =>
  routesOf(router.stack.filter((layer) => !layer.route && layer.match(prefix).path === prefix));
