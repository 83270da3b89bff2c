declare module '*.css';

interface Window {
  desktop: import('../shared/contract/desktop').DesktopBridge<File>;
}
