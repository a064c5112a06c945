import { join } from 'node:path';

export const APPS = ['browser', 'files', 'terminal'] as const;
export type App = (typeof APPS)[number];

const DOCK_HEIGHT = 56;

const svg = (body: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="96" height="96" viewBox="0 0 48 48">${body}</svg>`;

const ICONS: Record<App, string> = {
  browser: svg(`<circle cx="24" cy="24" r="19" fill="#4285f4"/>
    <path d="M24 24 7.5 14.5A19 19 0 0 1 40.5 14.5Z" fill="#1a5fd0"/>
    <path d="M24 24 40.5 14.5A19 19 0 0 1 24 43Z" fill="#a8c7fa"/>
    <circle cx="24" cy="24" r="8" fill="#1a73e8" stroke="#fff" stroke-width="2.5"/>`),
  files: svg(`<path d="M5 12q0-3 3-3h11l4 4h17q3 0 3 3v10H5Z" fill="#d99a2b"/>
    <rect x="5" y="17" width="38" height="23" rx="3" fill="#f6c453"/>`),
  terminal: svg(`<rect x="5" y="8" width="38" height="32" rx="4" fill="#11151c" stroke="#8b98ad" stroke-width="1.5"/>
    <path d="m12 18 7 6-7 6M23 31h11" fill="none" stroke="#7ee2a8" stroke-width="3" stroke-linecap="round"/>`),
};

const TITLES: Record<App, string> = { browser: 'Chromium', files: 'Files', terminal: 'Terminal' };

const menuOf = (app: App): string => 'abc'.charAt(APPS.indexOf(app));

const button = (folder: string, app: App): string =>
  `<TrayButton icon="${join(folder, `${app}.svg`)}" popup="${TITLES[app]}">root:${menuOf(app)}</TrayButton>`;

/**
 * JWM runs a button's command on release, and misses a release that comes at once, as a tap's does. A menu opens on
 * the press, so each program is started by a script that is asked for a menu and gives an empty one.
 */
const launcher = (folder: string, app: App): string =>
  `<RootMenu onroot="${menuOf(app)}" dynamic="exec:sh ${join(folder, 'launch')} ${join(folder, app)}"/>`;
const LAUNCH = `setsid -f "$1" </dev/null >/dev/null 2>&1\necho '<JWM></JWM>'\n`;

const windowManager = (folder: string): string => `<?xml version="1.0"?>
<JWM>
  <StartupCommand>touch ${join(folder, 'ready')}</StartupCommand>
  ${APPS.map((app) => launcher(folder, app)).join('')}
  <Tray halign="center" valign="bottom" height="${DOCK_HEIGHT}" autohide="off">
    <Spacer width="8"/>${APPS.map((app) => button(folder, app)).join('')}<Spacer width="8"/>
  </Tray>
  <Tray x="0" valign="bottom" width="520" height="32" autohide="off"><TaskList maxwidth="170"/></Tray>
  <Group><Option>centered</Option></Group>
  <WindowStyle decorations="flat">
    <Font>Liberation Sans-10:bold</Font><Width>2</Width><Height>28</Height><Corner>0</Corner>
    <Foreground>#9aa5b8</Foreground><Background>#2a3140</Background><Outline>#2a3140</Outline>
    <Active><Foreground>#ffffff</Foreground><Background>#39445a</Background><Outline>#39445a</Outline></Active>
  </WindowStyle>
  <TrayStyle decorations="flat">
    <Font>Liberation Sans-10</Font>
    <Foreground>#dfe5f0</Foreground><Background>#1c2333</Background><Outline>#1c2333</Outline>
    <Active><Foreground>#ffffff</Foreground><Background>#39445a</Background></Active>
  </TrayStyle>
  <MenuStyle decorations="flat"><Font>Liberation Sans-10</Font></MenuStyle>
  <PopupStyle><Font>Liberation Sans-10</Font><Foreground>#ffffff</Foreground><Background>#39445a</Background></PopupStyle>
  <Desktops width="1" height="1"><Background type="gradient">#41608f:#1c2333</Background></Desktops>
  <FocusModel>click</FocusModel>
  <Key mask="A" key="Tab">nextstacked</Key>
  <Key mask="A" key="F4">close</Key>
  <Mouse context="title" button="1">move</Mouse>
  <Mouse context="title" button="11">maximize</Mouse>
  <Mouse context="border" button="1">resize</Mouse>
  <Mouse context="close" button="1">close</Mouse>
  <Mouse context="maximize" button="1">maximize</Mouse>
  <Mouse context="minimize" button="1">minimize</Mouse>
</JWM>
`;

const family = (name: string, font: string): string =>
  `<alias binding="same"><family>${name}</family><prefer><family>${font}</family></prefer></alias>`;

const fonts = (root: string): string => `<fontconfig>
  <dir>${join(root, 'usr/share/fonts')}</dir>
  <dir prefix="xdg">fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  ${['sans-serif', 'sans', 'system-ui', 'Arial', 'Helvetica'].map((name) => family(name, 'Liberation Sans')).join('')}
  ${['serif', 'Times', 'Times New Roman'].map((name) => family(name, 'Liberation Serif')).join('')}
  ${['monospace', 'Courier', 'Courier New'].map((name) => family(name, 'DejaVu Sans Mono')).join('')}
  <match><edit name="family" mode="append_last"><string>Liberation Sans</string></edit></match>
  <match><edit name="hintstyle"><const>hintslight</const></edit></match>
</fontconfig>
`;

const GTK = `[Settings]
gtk-font-name=Liberation Sans 10
gtk-icon-theme-name=Adwaita
gtk-enable-animations=false
gtk-cursor-blink=false
`;

const TERMINAL = `[Configuration]
FontName=DejaVu Sans Mono 11
ColorBackground=#11151c
ColorForeground=#e6eaf2
MiscDefaultGeometry=110x32
MiscMenubarDefault=FALSE
MiscConfirmClose=FALSE
MiscShowUnsafePasteDialog=FALSE
`;

/** The files that give the desktop its look, by their places in `folder`. */
export const lookOf = (folder: string, programsRoot: string): Record<string, string> => ({
  ...Object.fromEntries(APPS.map((app) => [`${app}.svg`, ICONS[app]])),
  launch: LAUNCH,
  jwmrc: windowManager(folder),
  'fonts.conf': fonts(programsRoot),
  'xdg/gtk-3.0/settings.ini': GTK,
  'xdg/xfce4/terminal/terminalrc': TERMINAL,
});
