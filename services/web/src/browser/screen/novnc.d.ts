/** The part of noVNC that is used here. Its package has no types. */
declare module '@novnc/novnc' {
  export default class RFB extends EventTarget {
    constructor(target: HTMLElement, socket: WebSocket);
    background: string;
    focusOnClick: boolean;
    scaleViewport: boolean;
    showDotCursor: boolean;
    viewOnly: boolean;
    clipboardPasteFrom(text: string): void;
    focus(options?: FocusOptions): void;
    /** Without `down`, the key is pressed and released. */
    sendKey(keysym: number, code: string | null, down?: boolean): void;
  }
}
