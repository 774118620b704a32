# Paste this into Slack: see docs/slack.md.
# Made from the code by `npm test -- manifest --update`.
display_information:
  name: Carrel
  description: Reads research papers and answers questions about them, with quotes checked against the page.
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Carrel
    always_online: true
  slash_commands:
    - command: /read
      description: Read a paper and post cited notes
      usage_hint: PAPER [instruction]
      should_escape: true
    - command: /carrel
      description: Run a Carrel command
      usage_hint: help
      should_escape: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - mpim:history
      - reactions:read
      - reactions:write
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - member_joined_channel
      - message.channels
      - message.groups
      - message.im
      - message.mpim
      - reaction_added
      - reaction_removed
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  org_deploy_enabled: false
  token_rotation_enabled: false
