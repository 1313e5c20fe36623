// Adding a file by its address, which is how cards arrive on a phone.

import { Link } from "lucide-preact";
import { useState } from "preact/hooks";
import { Form, TextField } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { importAddress } from "../uploads/queue.ts";
import { Button, Dialog, showDialog } from "../widgets/index.ts";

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
    <Dialog title={t("library-add-address")} onClose={close}>
      <Form
        onSubmit={() => close(address.trim())}
        submitLabel={t("library-address-add")}
        actions={<Button onClick={() => close()}>{t("common-cancel")}</Button>}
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
      </Form>
    </Dialog>
  );
}
