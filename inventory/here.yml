---
# This machine as the bench, for a first look at a drive that you use: ansible-playbook -i inventory/here.yml …
benches:
  hosts:
    here:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
