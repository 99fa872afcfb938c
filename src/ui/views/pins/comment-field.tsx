import { Trash2 } from "lucide-react";
import type { Pin } from "../../../core/investigation/pins.ts";
import { IconButton } from "../../kit/button.tsx";
import { commentOnPin, removePin, takeNewPin } from "../../state/editing.ts";

/** Saves as the user types, so that closing the tab loses nothing. */
export function CommentField({ pin }: { pin: Pin }) {
  return (
    <div className="comment-field">
      <textarea
        ref={(field) => {
          if (field && takeNewPin(pin.id)) field.focus();
        }}
        onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
        className="field"
        aria-label="Comment"
        placeholder="Add a comment"
        value={pin.comment}
        onChange={({ target }) => commentOnPin(pin.id, target.value)}
      />
      <IconButton icon={Trash2} label="Remove pin" onClick={() => removePin(pin.id)} />
    </div>
  );
}
