const app = '^(services/[^/]+|slack-app|worker)/';
const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

module.exports = {
  forbidden: [
    rule(
      'apps-stay-apart',
      'Apps talk through NATS. Only the command line composes them.',
      { path: app, pathNot: '^services/cli/' },
      { path: app, pathNot: '^$1/' },
    ),
    rule('libs-know-no-app', 'Apps import libs, never the reverse.', { path: '^libs/' }, { path: app }),
    rule(
      'nats-only-in-eventing',
      'One library speaks to NATS.',
      { pathNot: '^libs/eventing/' },
      { path: 'node_modules/nats/' },
    ),
    rule(
      'worker-stays-small',
      'A computer gets no Nest, NATS or database code.',
      { path: '^(worker|libs/worker-protocol)/' },
      { path: ['^(dist/)?libs/(?!worker-protocol/)', 'node_modules/(@nestjs|typeorm|pg)/'] },
    ),
    rule('no-cycles', 'Decorator metadata breaks on an import cycle.', {}, { circular: true }),
    rule('resolvable', 'Every import exists.', {}, { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: ['node_modules', '^dist/'] },
    exclude: { path: ['\\.(spec|test)\\.ts$', '^services/playground/sample/'] },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
