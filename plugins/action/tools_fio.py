"""Delivers the pinned fio when the bench lacks it."""

from ..module_utils.errors import UserError
from ..plugin_utils.run import fio_archive
from ..plugin_utils.run.action_base import Action, Json


class ActionModule(Action):
    def act(self, args: Json, task_vars: Json) -> Json:
        own = args.get("path") or None
        ask = {"path": own, "build": fio_archive.BUILD}
        found = self.on_bench("tools_fio", ask, task_vars)
        missing = not found["version"]
        if missing and own:
            raise UserError(
                f"tools_fio: {own} is not an fio that runs on the bench. Give its full path, or unset tools_fio."
            )
        if missing and not self._task.check_mode:
            found = self.on_bench("tools_fio", ask | {"archive": self._send(found["architecture"])}, task_vars)
            if not found["version"]:
                raise UserError(
                    f"{found['fio']} does not run on the bench; it needs glibc 2.17 or later. Name another fio in "
                    "tools_fio."
                )
        return {"changed": missing, "tools": fio_archive.recorded(found, pinned=not own)}

    def _send(self, architecture: str) -> str:
        archive = fio_archive.archive(architecture)
        folder = self._connection._shell.tmpdir or self._make_tmp_path()
        remote: str = self._connection._shell.join_path(folder, archive.name)
        self._transfer_file(str(archive), remote)
        self._fixup_perms2([folder, remote])
        return remote
