import { expect, test } from '@jest/globals';
import { AssignChannel, EnrolProject, FreeChannel, StrikeProject } from '#contracts';
import { scenario } from '#eventing';
import { REGISTRY, registry } from './registry.js';

const { given, event } = scenario(registry);
const by = 'ada';
const enrol = (projectId: string, repo: string, more = {}) =>
  new EnrolProject(REGISTRY, { projectId, repo, workspaceId: 'acme', by, existing: [], ...more });
const assign = (projectId: string, channel: string, more = {}) =>
  new AssignChannel(REGISTRY, { projectId, channel, by, workspaceIds: ['acme'], existing: [], ...more });
const shop = given().after(enrol('shop', 'acme/shop'), assign('shop', 'C1'));
const namesIn = ({ state }: typeof shop) => state?.projects.map(({ name }) => name);

test('a workspace has one project for a repo, whatever its case', () => {
  shop.when(enrol('again', 'ACME/Shop')).thenNothing();
  expect(namesIn(shop.after(enrol('other', 'acme/shop', { workspaceId: 'side' })))).toEqual(['shop', 'shop']);
});

test('a name that is taken is refused if it was asked for, and otherwise gives way', () => {
  shop.when(enrol('blog', 'acme/blog', { name: 'Shop' })).thenRefused('name-taken');
  const more = shop.after(enrol('a', 'x/y', { name: 'zed-shop' }), enrol('b', 'bob/shop'), enrol('c', 'zed/shop'));
  expect(namesIn(more)).toEqual(['shop', 'zed-shop', 'bob-shop', 'zed-shop-2']);
});

test('only a member takes a channel from a project, and never by adding one', () => {
  const both = shop.after(enrol('blog', 'acme/blog', { workspaceId: 'side' }));
  const workspaceIds = ['acme', 'side'];
  both.when(assign('blog', 'C1', { workspaceIds: ['side'] })).thenRefused('channel-taken');
  both.when(assign('blog', 'C1', { workspaceIds, ifFree: true })).thenRefused('channel-taken');
  both.when(assign('blog', 'C2')).thenRefused('unknown-project');
  both
    .after(assign('blog', 'C2', { workspaceIds }))
    .when(assign('blog', 'C1', { workspaceIds }))
    .thenEmits(
      event('registry.unbound', { projectId: 'shop', channel: 'C1', by, replaced: true }),
      event('registry.unbound', { projectId: 'blog', channel: 'C2', by }),
      event('registry.bound', { projectId: 'blog', channel: 'C1', by }),
    );
});

test('a late unbinding spares a later binding', () =>
  shop
    .after(assign('shop', 'C2'))
    .when(new FreeChannel(REGISTRY, { projectId: 'shop', channel: 'C1', by, existing: [] }))
    .thenNothing());

test('a project from before the registry counts, until it is struck', () => {
  const old = { id: 'old', workspaceId: 'acme', name: 'shop', repo: 'acme/shop', createdBy: by, channel: 'C1' };
  const again = enrol('new', 'acme/shop', { existing: [old] });
  given().when(again).thenEmits(event('registry.adopted', old));
  const struck = given().after(new StrikeProject(REGISTRY, { projectId: 'old', repo: old.repo }), again);
  expect(struck.state?.projects).toEqual([{ ...old, id: 'new', channel: undefined }]);
});
