import { isPersonalAuth, type Connector } from '#contracts';

type Filed = Pick<Connector, 'credentialsId'>;

export const ALL_FOLDERS = 'connector';
export const folderOf = ({ credentialsId }: Filed): string => `${ALL_FOLDERS}.${credentialsId}`;
export const credentialsFolderOf = (connector: Filed): string => `${folderOf(connector)}.credential`;

export const credentialName = (connector: Connector, personId: string): string =>
  `${credentialsFolderOf(connector)}.${isPersonalAuth(connector.auth) ? `person.${personId}` : 'workspace'}`;
/** Whose credential has that name, if it is a person's. */
export const holderOf = (name: string): string | undefined => /\.credential\.person\.(.+)$/.exec(name)?.[1];
export const clientSecretName = (connector: Filed): string => `${folderOf(connector)}.client-secret`;
export const signInName = (connector: Filed, personId: string): string => `${folderOf(connector)}.sign-in.${personId}`;
