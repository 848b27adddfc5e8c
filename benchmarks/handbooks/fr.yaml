# An invented caterer's handbook. Its pages, questions and labels were all written by a model.
# Each page lists what should find it. The reworded questions avoid its words on purpose.
equipe/conges.md:
  text: "# Congés payés\n\nChacun cumule deux jours et demi par mois. La demande se dépose dans le planning six semaines à l’avance, et la gérante répond sous huit jours. Aucune absence n’est accordée en juin ni en décembre, nos deux mois les plus chargés. Le solde restant est perdu au 31 mai."
  questions: ["Quand déposer une demande de congés ?"]
  reworded questions: ["Comment poser des vacances ?", "Puis-je partir une semaine à Noël ?"]
  keywords: [congés]
equipe/maladie.md:
  text: "# Arrêt de travail\n\nPrévenez le chef avant la prise de poste. Le certificat du médecin doit nous parvenir sous 48 heures. Le salaire est maintenu après un an d’ancienneté. En cas de gastro-entérite, restez chez vous deux jours après la fin des symptômes."
  questions: ["Sous quel délai envoyer l’arrêt du médecin ?"]
  reworded questions: ["Je suis malade ce matin, que dois-je faire ?"]
  keywords: [certificat]
equipe/paie.md:
  text: "# La paie\n\nLe virement part le 28. Le bulletin est déposé dans votre coffre numérique. Les heures supplémentaires sont majorées de 25 %, celles du dimanche de 50 %. Un acompte sur salaire est possible à partir du 15, sur simple demande au cabinet comptable."
  questions: ["Peut-on demander un acompte sur son salaire ?"]
  reworded questions: ["Quel jour touche-t-on notre argent ?", "Le travail du dimanche est-il mieux payé ?"]
  keywords: [bulletin]
equipe/arrivee.md:
  text: "# Accueillir une recrue\n\nLa veille, préparez son casier, sa tenue et son badge. Le premier jour, un parrain lui fait visiter le laboratoire et déjeune avec elle. La visite médicale a lieu dans le mois. Un point est fait à la fin de la période d’essai."
  questions: ["Quand a lieu la visite médicale d’un nouveau ?"]
  reworded questions: ["Que prévoir pour le premier jour d’un nouvel employé ?"]
  keywords: [parrain]
equipe/depart.md:
  text: "# Quitter l’entreprise\n\nLa démission se donne par écrit, avec un préavis d’un mois. Rendez les clés, le badge et la tenue le dernier jour. Le solde de tout compte et l’attestation sont remis en main propre. Nous fermons les accès le soir même."
  questions: ["Que faut-il rendre en quittant l’entreprise ?"]
  reworded questions: ["Je veux démissionner, quel est le délai ?"]
  keywords: [préavis]
equipe/frais.md:
  text: "# Notes de frais\n\nPhotographiez chaque justificatif et déposez-le avant le 20. Les trajets en voiture personnelle sont indemnisés au barème kilométrique. Un repas en déplacement est pris en charge jusqu’à 19 euros. Les amendes restent à la charge du conducteur."
  questions: ["Quel plafond pour un repas en déplacement ?"]
  reworded questions: ["J’ai avancé de l’argent pour un achat, comment être remboursé ?", "Qui paie un excès de vitesse ?"]
  keywords: [kilométrique]
equipe/extras.md:
  text: "# Les extras\n\nPour les grosses réceptions, nous embauchons des serveurs à la journée. Comptez-en un pour vingt convives assis, un pour trente-cinq en cocktail. La déclaration préalable se fait la veille au plus tard. Le contrat est signé avant le service."
  questions: ["Quand déclarer les serveurs embauchés pour une soirée ?"]
  reworded questions: ["Combien de personnel en salle pour cent invités ?"]
  keywords: [extras]
equipe/formation.md:
  text: "# Se former\n\nChaque salarié dispose de trois jours de stage par an, financés par notre opérateur de compétences. Les souhaits se discutent à l’entretien annuel. Le stage d’hygiène alimentaire est obligatoire pour toute la brigade et se renouvelle tous les cinq ans."
  questions: ["La formation à l’hygiène est-elle obligatoire ?"]
  reworded questions: ["L’entreprise peut-elle me payer des cours de pâtisserie ?"]
  keywords: [stage]
cuisine/froid.md:
  text: "# Chaîne du froid\n\nRelevez la température des chambres froides matin et soir : 3 °C au plus. Un plat cuit passe en cellule et doit descendre sous 10 °C en deux heures. Si le compresseur lâche, transférez tout dans le camion frigorifique et appelez le frigoriste."
  questions: ["À quelle température garder le frigo ?"]
  reworded questions: ["Le frigo est en panne, que faire ?", "En combien de temps refroidir une préparation ?"]
  keywords: [frigoriste]
cuisine/allergenes.md:
  text: "# Allergènes\n\nChaque fiche recette signale les quatorze substances réglementaires. Les plats sans gluten se préparent en premier, sur le plan violet. Nous ne garantissons jamais l’absence de traces d’arachide ou de fruits à coque, et le devis le précise."
  questions: ["Comment préparer un plat pour un client allergique ?"]
  reworded questions: ["Un invité ne supporte pas les cacahuètes"]
  keywords: [gluten]
cuisine/nettoyage.md:
  text: "# Plan de nettoyage\n\nLes plans de travail sont désinfectés après chaque préparation, les sols chaque soir. La hotte est dégraissée le vendredi. Le bac à graisse est vidé chaque trimestre par un prestataire. Signez la feuille affichée près de la plonge."
  questions: ["Qui s’occupe de vider le bac à graisse ?"]
  reworded questions: ["À quelle fréquence faut-il laver par terre ?"]
  keywords: [hotte]
cuisine/restes.md:
  text: "# Invendus et déchets\n\nCe qui n’a pas quitté le froid est donné à l’épicerie solidaire le lendemain. Ce qui a été présenté sur un buffet part au compost. L’huile de friture usagée est collectée une fois par mois. Le verre va au conteneur de la cour."
  questions: ["Où jeter l’huile de la friteuse ?"]
  reworded questions: ["Que fait-on de la nourriture qui reste après une réception ?"]
  keywords: [compost]
cuisine/accident.md:
  text: "# Premiers secours\n\nLa trousse est au-dessus du lave-mains. Une brûlure passe quinze minutes sous l’eau tiède. Une plaie se couvre d’un pansement bleu et d’un gant. Tout accident, même léger, est noté dans le registre et déclaré sous deux jours."
  questions: ["Où se trouve la trousse de secours ?"]
  reworded questions: ["Je me suis coupé le doigt"]
  keywords: [brûlure]
cuisine/incendie.md:
  text: "# Consignes d’incendie\n\nCoupez le gaz par la vanne rouge. Sur une friteuse, utilisez la couverture, jamais d’eau. Les extincteurs sont près de chaque porte et vérifiés en mars. Le point de rassemblement est sur le parking, devant le portail."
  questions: ["Comment éteindre une friteuse en feu ?"]
  reworded questions: ["Où aller s’il y a le feu ?"]
  keywords: [extincteurs]
cuisine/tracabilite.md:
  text: "# Traçabilité\n\nGardez les étiquettes des viandes et des poissons six mois. Un plat témoin de cent grammes est conservé cinq jours pour chaque prestation. Lors d’une inspection des services vétérinaires, présentez le classeur vert et les relevés de température."
  questions: ["Combien de temps conserver les étiquettes ?"]
  reworded questions: ["Quels documents montrer pendant un contrôle sanitaire ?"]
  keywords: [témoin]
ventes/devis.md:
  text: "# Établir un devis\n\nRépondez à toute demande sous deux jours ouvrés. Le devis reste valable trente jours. La date n’est bloquée qu’à réception d’un acompte de 30 %. Le nombre définitif de convives est dû dix jours avant la réception."
  questions: ["Quelle est la durée de validité d’un devis ?"]
  reworded questions: ["Jusqu’à quand le client peut-il changer le nombre d’invités ?", "Combien verser pour réserver une date ?"]
  keywords: [devis]
ventes/annulation.md:
  text: "# Annulation\n\nÀ plus de soixante jours, l’acompte est rendu. Entre soixante et quinze jours, il nous reste acquis. Ensuite, la moitié du devis est due. Un report à une autre date est gratuit une fois, dans les douze mois."
  questions: ["Le client annule un mois avant, garde-t-on l’acompte ?"]
  reworded questions: ["Le mariage n’aura pas lieu, rembourse-t-on les clients ?", "Peut-on décaler un événement sans frais ?"]
  keywords: [annulation]
ventes/mariages.md:
  text: "# Formules de mariage\n\nLa formule Verger coûte 78 euros par convive, la formule Château 112. Le menu enfant est à 18 euros. La dégustation est offerte aux futurs époux. Nous ne prenons pas de droit de bouchon sur les bouteilles qu’ils apportent."
  questions: ["Tarif du menu pour les enfants"]
  reworded questions: ["Les mariés peuvent-ils amener leur propre vin ?", "Quel est le prix d’un repas de noces ?"]
  keywords: [dégustation]
ventes/entreprises.md:
  text: "# Plateaux-repas\n\nLes entreprises commandent la veille avant 15 heures, par six au minimum. Trois choix changent chaque semaine, dont un végétarien. Les bocaux sont consignés et repris à la livraison suivante. Une facture unique part en fin de mois."
  questions: ["Y a-t-il un repas végétarien pour les entreprises ?"]
  reworded questions: ["Heure limite pour commander un déjeuner au bureau"]
  keywords: [plateaux]
ventes/reclamations.md:
  text: "# Réclamations\n\nRappelez le jour même, écoutez sans contredire et notez les faits. Chacun peut accorder un avoir jusqu’à 80 euros. Au-delà, la gérante décide. À un avis négatif en ligne, répondez poliment et proposez d’en parler de vive voix."
  questions: ["Répondre à un avis négatif"]
  reworded questions: ["Un client mécontent demande un geste commercial", "Comment réagir à une mauvaise note sur internet ?"]
  keywords: [réclamations]
gestion/impayes.md:
  text: "# Relances\n\nUne facture est payable à trente jours. Envoyez un rappel courtois huit jours après l’échéance, puis téléphonez. À quarante-cinq jours, une mise en demeure part en recommandé, avec les pénalités. Le dossier passe ensuite au recouvrement."
  questions: ["Quand relancer une facture en retard ?"]
  reworded questions: ["Un client n’a toujours pas réglé sa facture"]
  keywords: [recouvrement]
gestion/achats.md:
  text: "# Fournisseurs\n\nLe maraîcher livre le mardi et le vendredi, le boucher le mercredi. À la réception, pesez, sondez et refusez tout emballage abîmé. Une dépense de plus de 500 euros demande deux devis et l’accord de la gérante."
  questions: ["Que vérifier quand un fournisseur livre ?"]
  reworded questions: ["Quand arrivent les légumes ?", "Qui valide un gros achat de matériel ?"]
  keywords: [maraîcher]
gestion/assurance.md:
  text: "# Assurances\n\nNotre responsabilité civile couvre les dommages causés chez les clients et les intoxications. Un sinistre se déclare au courtier sous cinq jours, avec des photos. La franchise est de 300 euros. Les salles réclament souvent l’attestation annuelle."
  questions: ["Comment déclarer un sinistre ?"]
  reworded questions: ["Nous avons abîmé le parquet d’une salle, sommes-nous couverts ?"]
  keywords: [franchise]
logistique/camion.md:
  text: "# Le camion\n\nIl faut deux ans de permis pour le conduire. Faites le plein avec la carte rangée dans la boîte à gants, dès le quart du réservoir. La révision a lieu tous les 20 000 km. Après un accrochage, remplissez le constat sur place."
  questions: ["Qui a le droit de conduire le camion ?"]
  reworded questions: ["Comment payer l’essence de la camionnette ?"]
  keywords: [constat]
logistique/livraison.md:
  text: "# Zones de livraison\n\nLe transport est offert dans un rayon de quinze kilomètres. Plus loin, comptez 1,20 euro du kilomètre, jusqu’à quatre-vingts. Arrivez trente minutes avant l’heure convenue et faites signer le bon. Prévenez le client de tout retard."
  questions: ["La livraison est-elle gratuite ?"]
  reworded questions: ["Jusqu’à quelle distance livrons-nous ?"]
  keywords: [rayon]
logistique/vaisselle.md:
  text: "# Location de vaisselle\n\nAssiettes, verres et nappes viennent du loueur, à réserver trois semaines avant. Comptez tout au départ et au retour. La casse est refacturée au client à prix coûtant. Le linge humide ne doit jamais rester en sac."
  questions: ["Quand réserver les assiettes pour une réception ?"]
  reworded questions: ["Qui paie les verres brisés ?"]
  keywords: [nappes]
communication/photos.md:
  text: "# Droit à l’image\n\nNous publions nos buffets, jamais un visage sans accord écrit. Citez toujours le photographe. Attendez que les clients aient partagé leurs propres images. Deux publications par semaine suffisent sur les réseaux sociaux."
  questions: ["Que publier sur les réseaux ?"]
  reworded questions: ["Peut-on mettre les invités sur Instagram ?"]
  keywords: [photographe]
