# Trello's REST API. https://developer.atlassian.com/cloud/trello/rest/
version: 1
name: trello
hosts: [api.trello.com, trello.com]
openTls: false
fieldParams: [action_fields, attachment_fields, board_fields, card_fields, checkItem_fields, checklist_fields,
  list_fields, member_fields, memberCreator_fields, organization_fields]

# Any resource can be nested in any other, and no key is chosen by users, so these paths act at every depth.
shapes:
  pictures: [avatarUrl, avatarHash, gravatarHash, uploadedAvatar*, logoUrl, logoHash, previews, previewUrl*,
    cover.scaled, prefs: [backgroundImage*, backgroundDarkImage, sharedSourceUrl]]
  # The `Data` fields list the custom emoji in the text beside them. `limits` is some thirty quotas, of which only one
  # that is near or past its end stays.
  bookkeeping: [limits.**: [disableAt, warnAt], nodeId, ixUpdate, descData, bioData, nameData, textData,
    premiumFeatures, dateLastView, edgeColor]
  # The badges that go repeat the card's own fields.
  card: [labels: [idBoard, idOrganization, uses], badges: [attachmentsByType, location, viewingMemberVoted, subscribed,
    fogbugz, description, due, dueComplete, start], checkItems.idChecklist]
  # These follow from the `background`, and from the workspace's plan.
  board: [prefs: [backgroundTile, backgroundBrightness, "background*Color", canBe*, canInvite]]
  member: [aa*, isAaMastered, avatarSource, initials, nonPublic*, idMemberReferrer, "*essagesDismissed", trophies,
    credentialsRemovedCount, dateLastImpression, idPremOrgsAdmin]
  workspace: [credits, promotions, boardCounts]

defaults:
  preferences:
    background: blue
    cardAging: regular
    cardCounts: false
    cardCovers: true
    calendarFeedEnabled: false
    hideVotes: false
    showCompleteStatus: true
    switcherViews: [{ viewType: Board, enabled: true }, { viewType: Table, enabled: true },
      { viewType: Calendar, enabled: false }, { viewType: Dashboard, enabled: false },
      { viewType: Timeline, enabled: false }, { viewType: Map, enabled: false }]
    sendSummaries: true
    minutesBetweenSummaries: 60
    minutesBeforeDeadlineToNotify: 1440
    colorBlind: false
    keyboardShortcutsEnabled: true
  settings: [prefs.<preferences>, { limits.**.status: ok, cover.size: normal, cover.brightness: dark,
    manualCoverAttachment: false, badges.maliciousAttachments: 0, badges.lastUpdatedByAi: false,
    activityBlocked: false }]

rules:
  - id: noise
    match: { path: /1/** }
    drop: "**.<pictures>"
    except: &changes ["**.data": [old, card, board, list, customFieldItem]]

  - id: raw-content
    match: { path: /1/cards/:id/attachments/:attachment/download/** }
    raw: true

  # An action's `data` says what changed, so a null or a cover in it is the news. `display` words the same for a screen.
  - id: resources
    level: lean
    match:
      # A board or a card is exported by adding `.json` to its link.
      path: [/1/**, /b/**, /c/**]
      shape: [{ shortUrl: "https://trello.com/*" }, { idMemberCreator: "*", data.board.shortLink: "*" }]
    drop: ["**": [<pictures>, <bookkeeping>, <card>, <board>, <member>, <workspace>, display.entities, appCreator]]
    dropDefault: ["**.<settings>"]
    dropNull: "**"
    dropEmpty: ["**": [idMembersVoted, idTags, powerUps, labelNames, idEnterprises*, invitations, products, cover,
      checkItemStates, hiddenPluginBoardButtons, enterpriseJoinRequest, limits, limits.**]]
    narrow: { "**.data.plugin": [id, name] }
    except: *changes

  - id: boards
    level: lean
    match: { path: [/1/members/:id/boards, /1/organizations/:id/boards] }
    extends: trello/resources
    dropDefault: { prefs.voting: disabled, prefs.comments: members, prefs.invitations: members, prefs.selfJoin: true }
