// Adding a file by its address, which is how cards arrive on a phone.

import { Link } from "lucide-preact";
import { useState } from "preact/hooks";
import { FormDialog, TextField } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { importAddress } from "../uploads/queue.ts";
import { Button, showDialog } from "../widgets/index.ts";

export function AddressButton() {
  async function ask() {
    const address = await showDialog<string>((close) => <AddressDialog close={close} />);
    if (address) await importAddress(address);
  }
  return (
    <Button icon={Link} onClick={ask}>
      {t("library-add-address")}
    </Button>
  );
}

function AddressDialog({ close }: { close: (address?: string) => void }) {
  const [address, setAddress] = useState("");
  return (
    <FormDialog
      title={t("library-add-address")}
      submitLabel={t("library-address-add")}
      onSubmit={() => close(address.trim())}
      onClose={close}
    >
      <TextField
        label={t("library-address")}
        hint={t("library-address-hint")}
        type="url"
        placeholder="https://"
        required
        autofocus
        value={address}
        onChange={setAddress}
      />
    </FormDialog>
  );
}
