import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { plural } from '../../shared/model/text';
import { Modal } from '../ui/Modal';
import { copyPicture, pictureQuery, savePicture } from './pictures';
import { useQuery } from './useQuery';

const formats = [
  { label: 'PNG', format: 'png', scale: 1 },
  { label: 'PNG, 2x', format: 'png', scale: 2 },
  { label: 'SVG', format: 'svg', scale: 1 },
] as const;

function Preview({ bytes }: { bytes: Uint8Array }): ReactNode {
  const url = useMemo(() => URL.createObjectURL(new Blob([new Uint8Array(bytes)], { type: 'image/png' })), [bytes]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return <img src={url} alt="The picture to export" />;
}

export function ExportDialog({ onClose }: { onClose(): void }): ReactNode {
  const [chosen, setChosen] = useState<(typeof formats)[number]>(formats[0]);
  const { reply } = useQuery('screenshot', pictureQuery('png', 1));
  const picture = reply && 'bytes' in reply ? reply : undefined;
  const closeAfter = (action: () => Promise<void>) => (): void => void action().finally(onClose);
  return (
    <Modal title="Export picture" onClose={onClose}>
      <div className="preview">
        {picture ? (
          <Preview bytes={picture.bytes} />
        ) : (
          <p className="muted">{reply && 'refusal' in reply ? reply.refusal : 'Drawing…'}</p>
        )}
      </div>
      <div className="row">
        {formats.map((option) => (
          <label key={option.label}>
            <input type="radio" name="format" checked={option === chosen} onChange={() => setChosen(option)} />
            {option.label}
          </label>
        ))}
        {picture && (
          <span className="muted">
            {picture.width * chosen.scale} × {picture.height * chosen.scale}
            {picture.rowsLeftOut > 0 && `; ${plural(picture.rowsLeftOut, 'row')} did not fit, so filter them first`}
          </span>
        )}
        <span className="spacer" />
        <button disabled={!picture} onClick={closeAfter(() => copyPicture(chosen.scale))}>
          Copy to clipboard
        </button>
        <button
          disabled={!picture}
          className="primary"
          onClick={closeAfter(() => savePicture(pictureQuery(chosen.format, chosen.scale)))}
        >
          Save…
        </button>
      </div>
    </Modal>
  );
}
